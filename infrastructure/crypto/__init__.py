"""Keys, shoe seeds, the Merkle tree and signed notes."""
