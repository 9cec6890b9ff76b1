"""What every layer shares: errors, parameters, compiling, arrays and wording."""
