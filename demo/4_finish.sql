DROP DATABASE scratch;

-- It needs no password: the server has no port, and its socket is in a folder that only its owner can open.
CREATE USER demo@localhost;
GRANT SELECT, SHOW VIEW ON parking.* TO demo@localhost;
GRANT SELECT, SHOW VIEW ON pharma.* TO demo@localhost;
