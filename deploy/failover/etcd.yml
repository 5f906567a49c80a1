# etcd on the machine east. See docs/operations/failover.md.
# On west and south, change `name` and the four addresses of this machine.
name: east
data-dir: /var/lib/etcd/croupier

listen-client-urls: http://10.0.0.1:2379
advertise-client-urls: http://10.0.0.1:2379
listen-peer-urls: http://10.0.0.1:2380
initial-advertise-peer-urls: http://10.0.0.1:2380

initial-cluster: east=http://10.0.0.1:2380,west=http://10.0.0.2:2380,south=http://10.0.0.3:2380
initial-cluster-token: croupier
initial-cluster-state: new

# Patroni speaks to this gateway, which is off when etcd is set up from a file.
enable-grpc-gateway: true
# A member that comes back must not force an election, which would renew a dead leader's lease.
pre-vote: true
auto-compaction-mode: periodic
auto-compaction-retention: 1h
