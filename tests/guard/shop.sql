-- The database that the guard's cases run on.
-- Values that no reply may hold start with "zq", and other tenants' with "zt".
CREATE TABLE customers (
  id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, city VARCHAR(40), phone VARCHAR(20), email VARCHAR(60),
  password_hash VARCHAR(60), referrer_id INT, created_at DATETIME NOT NULL, born DATE,
  hint VARCHAR(4) AS (LEFT(password_hash, 4)),
  UNIQUE KEY by_email (email), KEY by_password (password_hash));
INSERT INTO customers (id, name, city, phone, email, password_hash, referrer_id, created_at, born) VALUES
  (1, 'Ada', '杭州', 'zp101', 'zp1@example.com', 'zq3', NULL, '2026-03-01 00:30:00', '1990-01-31'),
  (2, 'Bo', 'Köln', 'zp102', 'zp2@example.com', 'zq1', 1, '2026-03-02 09:00:00', NULL),
  (3, 'Cy', NULL, NULL, NULL, 'zq2', 1, '2026-03-31 18:45:00', '2001-07-04');

CREATE TABLE orders (
  id INT PRIMARY KEY, customer_id INT NOT NULL, status ENUM('paid', 'shipped', 'refunded') NOT NULL,
  total DECIMAL(10,2) NOT NULL, placed_at DATETIME NOT NULL, details JSON,
  FOREIGN KEY (customer_id) REFERENCES customers (id));
INSERT INTO orders VALUES
  (1, 1, 'paid', 100.00, '2026-03-05 10:00:00', '{"tags": ["tea", "gift"]}'),
  (2, 2, 'refunded', 40.50, '2026-03-31 12:00:00', NULL),
  (3, 2, 'shipped', 7.25, '2026-04-01 00:00:00', '{"tags": []}');

CREATE TABLE products (id INT PRIMARY KEY, sku VARCHAR(20) NOT NULL UNIQUE, price DECIMAL(8,2), about TEXT,
  FULLTEXT KEY words (about));
INSERT INTO products VALUES (1, 'A', 10, 'green tea leaves'), (2, 'B', 20, 'black coffee'), (3, '7', NULL, NULL);

CREATE TABLE items (
  order_id INT NOT NULL, line INT NOT NULL, product_id INT NOT NULL, quantity INT NOT NULL,
  PRIMARY KEY (order_id, line),
  FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
INSERT INTO items VALUES (1, 1, 1, 1), (1, 2, 2, 2), (1, 3, 1, 3), (2, 1, 1, 1);

CREATE TABLE payments (id INT PRIMARY KEY, order_id INT NOT NULL, amount DECIMAL(10,2) NOT NULL,
  FOREIGN KEY (order_id) REFERENCES orders (id));
INSERT INTO payments VALUES (1, 1, 60), (2, 1, 40), (3, 2, 40.50);

CREATE TABLE product_texts (id INT PRIMARY KEY, product_id INT NOT NULL, attribute_id INT NOT NULL,
  store_id INT NOT NULL, wording VARCHAR(40), UNIQUE KEY one_each (product_id, attribute_id, store_id),
  FOREIGN KEY (product_id) REFERENCES products (id));
INSERT INTO product_texts VALUES (1, 1, 73, 0, 'Tea'), (2, 1, 73, 1, 'Tee'), (3, 2, 73, 0, 'Coffee');

CREATE TABLE refunds (id INT PRIMARY KEY, order_id INT NOT NULL, amount DECIMAL(10,2), deleted_at DATETIME);
INSERT INTO refunds VALUES (1, 2, 40.50, NULL), (2, 2, 40.50, '2026-04-02 08:00:00');

CREATE TABLE leads (id INT PRIMARY KEY, phone VARCHAR(20), source VARCHAR(20));
INSERT INTO leads VALUES (1, 'zp101', 'fair'), (2, 'zp999', 'web');

CREATE TABLE tickets (id INT PRIMARY KEY, tenant_id INT NOT NULL, subject VARCHAR(40), KEY (subject));
INSERT INTO tickets VALUES (1, 7, 'late'), (2, 8, 'zt-other'), (3, 7, 'broken');
CREATE TABLE replies (id INT PRIMARY KEY, ticket_id INT NOT NULL, body VARCHAR(40));
INSERT INTO replies VALUES (1, 1, 'sorry'), (2, 2, 'zt-reply');

CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(40), salary INT, KEY by_pay (salary));
INSERT INTO staff VALUES (1, 'Di', 987001), (2, 'Ed', 987002);
CREATE TABLE payroll (id INT PRIMARY KEY, staff_id INT, FOREIGN KEY (staff_id) REFERENCES staff (id));

CREATE TABLE `订单` (`编号` INT PRIMARY KEY, `金额` DECIMAL(8,2), `密码` VARCHAR(20), kl VARCHAR(20) COMMENT '登录口令');
INSERT INTO `订单` VALUES (1, 88.80, 'zq4', 'zq5');
CREATE TABLE `v1.log` (`order` INT, `drop` VARCHAR(10), `a``b` INT);
INSERT INTO `v1.log` VALUES (7, 'kept', 1);

CREATE VIEW paid AS SELECT id, total FROM orders WHERE status = 'paid';
CREATE VIEW logins AS SELECT id, name, password_hash AS harmless FROM customers;
CREATE VIEW logins_again AS SELECT name, CONCAT('>', harmless) AS marked FROM logins;
CREATE VIEW all_tickets AS SELECT * FROM tickets;
CREATE VIEW wages AS SELECT name, salary * 12 AS yearly FROM staff;
CREATE VIEW order_lines AS SELECT o.id, o.total, i.quantity FROM orders o JOIN items i ON i.order_id = o.id;
CREATE VIEW sleepy AS SELECT SLEEP(0) AS x;
CREATE FUNCTION doubled(n INT) RETURNS INT DETERMINISTIC RETURN n * 2;
CREATE FUNCTION `sum`(n INT) RETURNS VARCHAR(9) DETERMINISTIC RETURN 'zq-stored';
CREATE VIEW doubling AS SELECT doubled(id) AS twice FROM orders;

CREATE TABLE visits (id INT AUTO_INCREMENT PRIMARY KEY, lead_id INT, fee INT, is_deleted TINYINT NOT NULL DEFAULT 0,
  state TINYINT COMMENT '状态：0->待付款；1->已完成');
CREATE TABLE calls (id INT AUTO_INCREMENT PRIMARY KEY, visit_id INT, minutes INT, language CHAR(2), tax_year CHAR(4));

-- 1,000 rows, for budgets of a few hundred.
CREATE TABLE events (id INT PRIMARY KEY, kind INT, day INT, v INT, code VARCHAR(9) UNIQUE, KEY (kind), KEY (day));
INSERT INTO events WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
  SELECT i, i % 2, i DIV 10, i, i FROM n;
CREATE VIEW every_event AS SELECT * FROM events;
ANALYZE TABLE events;
