"""Store notes, and the verdicts on the pins of notes and documents."""
