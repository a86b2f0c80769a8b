"""Small encoders that learn from a corpus with no label (Segonne 2021, 3.3.2, 4.5 and 5.4.1).

`words` and `folders` import no torch.
"""
