-- The clinic's diary, for PostgreSQL and SQLite. The agent reads only the two views.

CREATE TABLE IF NOT EXISTS appointments (
    id INTEGER PRIMARY KEY,
    service TEXT NOT NULL,
    day DATE NOT NULL,
    time TIME NOT NULL,
    UNIQUE (service, day, time)
);

-- That `appointment` is unique is what settles a race between two callers.
CREATE TABLE IF NOT EXISTS bookings (
    id TEXT PRIMARY KEY,
    appointment INTEGER NOT NULL UNIQUE REFERENCES appointments,
    reference TEXT NOT NULL,
    name TEXT NOT NULL,
    born DATE NOT NULL,
    phone TEXT NOT NULL
);

CREATE INDEX IF NOT EXISTS bookings_by_birth ON bookings (born);

-- Each request that was carried out, so that one sent twice is done once.
CREATE TABLE IF NOT EXISTS requests (
    id TEXT PRIMARY KEY,
    reference TEXT
);

-- What the front desk sees when a call is put through.
CREATE TABLE IF NOT EXISTS handovers (
    id TEXT PRIMARY KEY,
    details TEXT NOT NULL
);

DROP VIEW IF EXISTS free_appointments;
CREATE VIEW free_appointments AS
SELECT id, service, day, time
FROM appointments
WHERE NOT EXISTS (SELECT 1 FROM bookings WHERE appointment = appointments.id);

DROP VIEW IF EXISTS booked_appointments;
CREATE VIEW booked_appointments AS
SELECT bookings.id, service, day, time, phone, born
FROM bookings JOIN appointments ON appointment = appointments.id;
