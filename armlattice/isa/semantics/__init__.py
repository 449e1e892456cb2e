"""What each instruction computes, on numbers or on formulas. The proofs rest on this package."""
