# Patroni on the machine east. See docs/operations/failover.md.
# On west and south, change `name` and the four addresses of this machine.
scope: croupier
name: east

restapi:
  listen: 10.0.0.1:8008
  connect_address: 10.0.0.1:8008
  authentication:
    username: patroni
    password: CHANGE-ME

# Not etcd3: through that, a frozen leader of Patroni 3.0.2 can wake and take the lock back.
etcd:
  hosts: 10.0.0.1:2379,10.0.0.2:2379,10.0.0.3:2379
  # Use these addresses as they are, and discover no others.
  use_proxies: true

bootstrap:
  # Read once, when the cluster is made. Later, change these with `patronictl edit-config`.
  dcs:
    # A leader that has been silent for `ttl` seconds is replaced. Patroni allows no less than 20.
    ttl: 20
    loop_wait: 2
    retry_timeout: 9
    # A commit waits for one standby, and only that standby can become the leader.
    synchronous_mode: true
    # With no standby, commits wait. Otherwise Patroni would let the leader go on alone.
    synchronous_mode_strict: true
    postgresql:
      # An old leader drops the commits that nobody confirmed, and joins as a standby.
      use_pg_rewind: true
      parameters:
        synchronous_commit: "on"
        hot_standby_feedback: "on"
        max_connections: 200
        wal_keep_size: 1GB
        # A standby that stays away must not fill the leader's disk.
        max_slot_wal_keep_size: 16GB
        # Give up a silent standby or leader sooner than the usual minute.
        wal_sender_timeout: 10s
        wal_receiver_timeout: 10s
  initdb:
    - encoding: UTF8
    - locale: C
    - data-checksums

postgresql:
  listen: 10.0.0.1:5432
  connect_address: 10.0.0.1:5432
  # Links to PostgreSQL's programs, and the pg_rewind that lies beside this file.
  bin_dir: /usr/local/lib/croupier/bin
  data_dir: /var/lib/postgresql/croupier
  pgpass: /var/lib/postgresql/croupier.pgpass
  parameters:
    unix_socket_directories: ""
  pg_hba:
    - host all all 10.0.0.0/24 scram-sha-256
    - host replication replicator 10.0.0.0/24 scram-sha-256
  authentication:
    superuser:
      username: postgres
      password: CHANGE-ME
    replication:
      username: replicator
      password: CHANGE-ME
  basebackup:
    checkpoint: fast

# Nothing rests on a watchdog: an old leader has no standby, so it can confirm no commit.
watchdog:
  mode: "off"
