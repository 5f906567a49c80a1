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

# patroni.yml says why it uses this version of the API.
enable-v2: true
# A member that comes back must not force an election.
pre-vote: true
