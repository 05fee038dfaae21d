-- Version 2 of the schema, for SQLite and PostgreSQL alike. docs/database.md describes each column.

CREATE TABLE hillwise_schema (
    version BIGINT NOT NULL
);
INSERT INTO hillwise_schema (version) VALUES (2);

CREATE TABLE runs (
    run BIGINT NOT NULL PRIMARY KEY,
    fingerprint TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    started_utc TEXT NOT NULL,
    trials BIGINT NOT NULL,
    seed TEXT NOT NULL,
    objective TEXT NOT NULL,
    drives BIGINT NOT NULL,
    needs BOOLEAN NOT NULL
);

CREATE TABLE settings (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    setting BIGINT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, setting)
);

CREATE TABLE inputs (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    input BIGINT NOT NULL,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (run, input)
);

CREATE TABLE terrains (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    terrain BIGINT NOT NULL,
    name TEXT NOT NULL,
    grid_cols BIGINT NOT NULL,
    grid_rows BIGINT NOT NULL,
    corner_col BIGINT NOT NULL,
    corner_row BIGINT NOT NULL,
    resample BIGINT NOT NULL,
    cell_east_m DOUBLE PRECISION NOT NULL,
    cell_north_m DOUBLE PRECISION NOT NULL,
    trips BIGINT NOT NULL,
    longest_span_m DOUBLE PRECISION NOT NULL,
    relief_cols BIGINT NOT NULL,
    relief_rows BIGINT NOT NULL,
    relief_low_m DOUBLE PRECISION NOT NULL,
    relief_high_m DOUBLE PRECISION NOT NULL,
    relief BYTEA NOT NULL,
    relief_surfaces BYTEA,
    axes TEXT,
    PRIMARY KEY (run, terrain)
);

CREATE TABLE sweeps (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    sweep BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (run, sweep)
);

CREATE TABLE parties (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    party BIGINT NOT NULL,
    robot TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    capacity_wh DOUBLE PRECISION,
    floor_wh DOUBLE PRECISION NOT NULL,
    exemption TEXT,
    swept TEXT NOT NULL,
    PRIMARY KEY (run, party)
);

CREATE TABLE sweep_values (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    party BIGINT NOT NULL,
    sweep BIGINT NOT NULL,
    value DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (run, party, sweep)
);

CREATE TABLE trials (
    run BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    trial BIGINT NOT NULL,
    terrain BIGINT NOT NULL,
    trip BIGINT NOT NULL,
    party BIGINT NOT NULL,
    from_col BIGINT,
    from_row BIGINT,
    to_col BIGINT,
    to_row BIGINT,
    from_node TEXT,
    to_node TEXT,
    span_m DOUBLE PRECISION,
    algorithm_used TEXT,
    outcome TEXT NOT NULL,
    proved BOOLEAN NOT NULL,
    cause TEXT,
    reason TEXT NOT NULL,
    stopped_col BIGINT,
    stopped_row BIGINT,
    distance_m DOUBLE PRECISION,
    time_s DOUBLE PRECISION,
    energy_wh DOUBLE PRECISION,
    ascent_m DOUBLE PRECISION,
    min_stamina_wh DOUBLE PRECISION,
    stops BIGINT,
    cost DOUBLE PRECISION,
    published_length DOUBLE PRECISION,
    matches_published BOOLEAN,
    optimality_gap DOUBLE PRECISION,
    needs_capacity_wh DOUBLE PRECISION,
    drives BIGINT,
    survived BIGINT,
    replans BIGINT,
    turned_back BOOLEAN,
    informed_outcome TEXT,
    excess DOUBLE PRECISION,
    expanded BIGINT NOT NULL,
    plan_ms DOUBLE PRECISION NOT NULL,
    energy_upper_wh DOUBLE PRECISION,
    penalty DOUBLE PRECISION,
    PRIMARY KEY (run, trial)
);

CREATE TABLE failed_drives (
    run BIGINT NOT NULL,
    trial BIGINT NOT NULL,
    cause TEXT NOT NULL,
    drives BIGINT NOT NULL,
    PRIMARY KEY (run, trial, cause),
    FOREIGN KEY (run, trial) REFERENCES trials ON DELETE CASCADE
);
