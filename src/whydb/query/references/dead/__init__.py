"""Find the references to what the project has lost.

`checker` takes each reference through these steps, the cheap ones first:

1. `suspects`: does anything answer to it today?
2. `baselines`: in which commit was it written?
3. `lost_names`, `lost_paths`: did the project have it then, and which commit took it away?
4. `doubts`, `writing`: may it live on, or mean something else?
"""
