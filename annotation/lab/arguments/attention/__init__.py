"""What attention makes of arguments: in a small classifier, and in the encoder itself."""
