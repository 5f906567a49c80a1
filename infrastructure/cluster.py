"""The documented import of the private cluster, whose code is in ``local_cluster``."""

from .local_cluster.cluster import PrivateCluster

__all__ = ["PrivateCluster"]
