"""Jupyter notebooks: the cells, taken out of their JSON and left on its lines."""
