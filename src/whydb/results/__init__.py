"""The frozen records that several results share. `to_dict()` gives the JSON that doors print."""
