"""An outside witness, which cosigns only checkpoints that extend the last one it cosigned."""
