-- The database of query_generator.cpp. Tables share column names, so that a name often has several candidates.
-- Every table has a spare column that no query names, for an account that needs to count its rows.
CREATE TABLE a (id INT PRIMARY KEY, k INT, x INT, password INT, phone INT, a_spare INT);
INSERT INTO a VALUES (1, 1, 2, 3, 1, 0), (2, 1, NULL, 1, 2, 0), (3, 2, 1, 2, 2, 0), (4, NULL, 3, NULL, NULL, 0);
CREATE TABLE b (id INT PRIMARY KEY, k INT, y INT, tenant INT, b_spare INT, KEY (k));
INSERT INTO b VALUES (1, 2, 1, 1, 0), (2, 1, 3, 2, 0), (3, 1, 2, 1, 0), (4, 3, NULL, 1, 0), (5, 2, 2, 3, 0);
CREATE TABLE c (x INT, y INT, z INT, phone INT, c_spare INT);
INSERT INTO c VALUES (1, 2, 3, 2, 0), (2, 1, 1, 3, 0), (2, 1, 1, 1, 0), (NULL, 3, 2, NULL, 0);
CREATE VIEW v AS SELECT id, k AS y, password AS z, a_spare AS v_spare FROM a;
CREATE VIEW w AS SELECT x AS k, SUM(z) AS x, 0 AS w_spare FROM c GROUP BY c.x;
-- A grant on this lets an account use the database.
CREATE TABLE doorway (id INT);
