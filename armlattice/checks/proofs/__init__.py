"""Proves a kernel's arithmetic from its compiled instructions. See book/manual/proofs.md."""
