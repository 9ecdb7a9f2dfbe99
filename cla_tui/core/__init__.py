"""What all models share: their contract, their parameters, errors and files."""
