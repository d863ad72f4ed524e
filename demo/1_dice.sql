-- The files of this folder run in the order of their names, on MySQL and on MariaDB.
SET NAMES utf8mb4;

-- Row n holds six random numbers, cut from a hash of the seed and n. RAND(seed) would depend on the order in which
-- the server happens to visit rows.
SET @seed = 'sqlscout-1';
SET @now = NOW();
SET @today = DATE(@now);

CREATE DATABASE scratch;
USE scratch;

CREATE TABLE digit (n INT PRIMARY KEY);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);

CREATE TABLE dice (n INT PRIMARY KEY, a INT, b INT, c INT, d INT, e INT, f INT);
INSERT INTO dice
SELECT n,
       CONV(SUBSTR(hash, 1, 7), 16, 10), CONV(SUBSTR(hash, 8, 7), 16, 10), CONV(SUBSTR(hash, 15, 7), 16, 10),
       CONV(SUBSTR(hash, 22, 7), 16, 10), CONV(SUBSTR(hash, 29, 7), 16, 10), CONV(SUBSTR(hash, 36, 7), 16, 10)
FROM (SELECT n, SHA2(CONCAT(@seed, ':', n), 256) AS hash
      FROM (SELECT thousands.n * 1000 + hundreds.n * 100 + tens.n * 10 + ones.n AS n
            FROM digit thousands, digit hundreds, digit tens, digit ones
            WHERE thousands.n < 8) numbers
      ORDER BY n LIMIT 8000) hashed;
