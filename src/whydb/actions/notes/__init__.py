"""Write note files: stamp, edit, confirm and retire."""
