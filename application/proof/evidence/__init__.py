"""Evidence packs: one coup, with the proofs that let an outsider check it."""
