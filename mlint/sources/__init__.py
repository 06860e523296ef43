"""Find files, and turn their bytes into Python text and back."""
