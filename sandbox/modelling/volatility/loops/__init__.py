"""The compiled loops of GARCH models. They take standardised series, and check nothing."""
