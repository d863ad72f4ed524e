-- A medicine wholesaler: English comments, foreign keys, ENUMs and a view.
CREATE DATABASE pharma CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci;
USE pharma;

CREATE TABLE regions (
  id INT PRIMARY KEY,
  name VARCHAR(40) NOT NULL UNIQUE
) COMMENT 'Sales regions';

CREATE TABLE customers (
  id INT PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  kind ENUM('hospital', 'pharmacy', 'clinic') NOT NULL,
  region_id INT NOT NULL,
  FOREIGN KEY (region_id) REFERENCES regions (id)
) COMMENT 'Hospitals, pharmacies and clinics that buy from us';

CREATE TABLE drugs (
  id INT PRIMARY KEY,
  name VARCHAR(60) NOT NULL UNIQUE COMMENT 'Generic name',
  chinese_name VARCHAR(40) NOT NULL COMMENT 'Generic name in Chinese',
  category ENUM('antibiotic', 'analgesic', 'cardiovascular', 'diabetes', 'digestive', 'respiratory') NOT NULL,
  form ENUM('tablet', 'capsule', 'injection', 'syrup', 'inhaler') NOT NULL,
  prescription_only BOOLEAN NOT NULL,
  shelf_life_months INT NOT NULL,
  list_price DECIMAL(8, 2) NOT NULL COMMENT 'Yuan per box, before any discount'
) COMMENT 'Medicines that we sell';

CREATE TABLE stock_batches (
  id INT PRIMARY KEY,
  drug_id INT NOT NULL,
  batch_no VARCHAR(20) NOT NULL UNIQUE COMMENT 'Lot number on the box',
  made_on DATE NOT NULL,
  received_on DATE NOT NULL,
  expires_on DATE NOT NULL COMMENT 'Expiry date. Expired stock cannot be sold',
  unit_cost DECIMAL(8, 2) NOT NULL COMMENT 'Yuan that we paid per box',
  quantity_received INT NOT NULL COMMENT 'Boxes',
  quantity_on_hand INT NOT NULL COMMENT 'Boxes still in the warehouse, expired or not',
  KEY (expires_on),
  FOREIGN KEY (drug_id) REFERENCES drugs (id)
) COMMENT 'Inventory: each delivery of a drug, with its expiry date';

CREATE TABLE sales_orders (
  id INT PRIMARY KEY,
  customer_id INT NOT NULL,
  ordered_on DATE NOT NULL,
  status ENUM('shipped', 'delivered', 'cancelled') NOT NULL COMMENT 'Cancelled orders do not count as sales',
  shipping_fee DECIMAL(8, 2) NOT NULL COMMENT 'Yuan, once per order. Not part of revenue',
  KEY (ordered_on),
  FOREIGN KEY (customer_id) REFERENCES customers (id)
) COMMENT 'Orders placed by customers';

CREATE TABLE sales_order_items (
  order_id INT NOT NULL,
  line_no INT NOT NULL,
  drug_id INT NOT NULL,
  batch_id INT NOT NULL,
  quantity INT NOT NULL COMMENT 'Boxes sold',
  unit_price DECIMAL(8, 2) NOT NULL COMMENT 'Yuan per box, after discount. Revenue is quantity * unit_price',
  PRIMARY KEY (order_id, line_no),
  FOREIGN KEY (order_id) REFERENCES sales_orders (id),
  FOREIGN KEY (drug_id) REFERENCES drugs (id),
  FOREIGN KEY (batch_id) REFERENCES stock_batches (id)
) COMMENT 'The drugs sold in each order';

CREATE VIEW monthly_sales_by_region AS
SELECT r.name AS region, DATE_FORMAT(o.ordered_on, '%Y-%m') AS month, COUNT(DISTINCT o.id) AS orders,
       SUM(i.quantity * i.unit_price) AS revenue
FROM sales_orders o
JOIN sales_order_items i ON i.order_id = o.id
JOIN customers c ON c.id = o.customer_id
JOIN regions r ON r.id = c.region_id
WHERE o.status <> 'cancelled'
GROUP BY r.name, DATE_FORMAT(o.ordered_on, '%Y-%m');

INSERT INTO regions VALUES
  (1, 'East China'), (2, 'South China'), (3, 'North China'), (4, 'Central China'), (5, 'Southwest China'),
  (6, 'Northeast China');

INSERT INTO customers
SELECT n + 1,
       CONCAT(ELT(1 + n % 10, 'Shanghai', 'Hangzhou', 'Nanjing', 'Guangzhou', 'Shenzhen', 'Beijing', 'Tianjin', 'Wuhan',
                  'Chengdu', 'Shenyang'),
              ' Demo ', ELT(1 + a % 3, 'Hospital', 'Pharmacy', 'Clinic'), ' ', 1 + n DIV 10),
       1 + a % 3, ELT(1 + n % 10, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6)
FROM scratch.dice WHERE n < 60;

INSERT INTO drugs VALUES
  (1, 'Amoxicillin', '阿莫西林', 'antibiotic', 'capsule', TRUE, 24, 12.50),
  (2, 'Azithromycin', '阿奇霉素', 'antibiotic', 'tablet', TRUE, 24, 28.00),
  (3, 'Ceftriaxone', '头孢曲松', 'antibiotic', 'injection', TRUE, 12, 46.00),
  (4, 'Levofloxacin', '左氧氟沙星', 'antibiotic', 'tablet', TRUE, 36, 19.80),
  (5, 'Ibuprofen', '布洛芬', 'analgesic', 'capsule', FALSE, 36, 15.00),
  (6, 'Paracetamol', '对乙酰氨基酚', 'analgesic', 'syrup', FALSE, 12, 9.60),
  (7, 'Aspirin', '阿司匹林', 'cardiovascular', 'tablet', FALSE, 36, 14.20),
  (8, 'Amlodipine', '氨氯地平', 'cardiovascular', 'tablet', TRUE, 36, 22.40),
  (9, 'Atorvastatin', '阿托伐他汀', 'cardiovascular', 'tablet', TRUE, 24, 38.50),
  (10, 'Metformin', '二甲双胍', 'diabetes', 'tablet', TRUE, 24, 11.00),
  (11, 'Insulin glargine', '甘精胰岛素', 'diabetes', 'injection', TRUE, 12, 68.00),
  (12, 'Omeprazole', '奥美拉唑', 'digestive', 'capsule', FALSE, 24, 17.60),
  (13, 'Lactulose', '乳果糖', 'digestive', 'syrup', FALSE, 18, 26.00),
  (14, 'Loratadine', '氯雷他定', 'respiratory', 'tablet', FALSE, 36, 13.80),
  (15, 'Salbutamol', '沙丁胺醇', 'respiratory', 'inhaler', TRUE, 18, 24.50),
  (16, 'Ambroxol', '氨溴索', 'respiratory', 'syrup', FALSE, 12, 16.40);

-- Each drug has eight batches, one every 50 days. The quantities here are the unsold boxes: sales are added below.
INSERT INTO stock_batches
SELECT n + 1, drugs.id, CONCAT('B', DATE_FORMAT(made_on, '%y%m'), '-', LPAD(n + 1, 3, '0')), made_on, received_on,
       made_on + INTERVAL shelf_life_months MONTH, ROUND(list_price * (60 + b % 15) / 100, 2), unsold, unsold
FROM (SELECT n, b, @today - INTERVAL (8 - n % 8) * 50 DAY AS received_on,
             @today - INTERVAL (8 - n % 8) * 50 + 20 + a % 60 DAY AS made_on,
             CASE WHEN n % 8 = 7 THEN 200 + d % 1800 WHEN c % 3 = 0 THEN 0 ELSE 10 + d % 300 END AS unsold
      FROM scratch.dice WHERE n < 16 * 8) batch
JOIN drugs ON drugs.id = 1 + n DIV 8;

-- Three orders a day on average, for 400 days.
INSERT INTO sales_orders
SELECT ROW_NUMBER() OVER (ORDER BY a % 400 DESC, n), 1 + b % 60, @today - INTERVAL a % 400 DAY,
       CASE WHEN c % 100 < 6 THEN 'cancelled' WHEN a % 400 < 4 THEN 'shipped' ELSE 'delivered' END, d % 5 * 15
FROM scratch.dice WHERE n < 1200;

-- One to four different drugs an order, each from the newest batch that had arrived.
INSERT INTO sales_order_items
SELECT o.id, line.n + 1, drugs.id, drugs.id * 8 - DATEDIFF(@today, o.ordered_on) DIV 50,
       10 * (1 + item.a % IF(c.kind = 'hospital', 30, 10)), ROUND(list_price * (100 - item.b % 4 * 5) / 100, 2)
FROM sales_orders o
JOIN customers c ON c.id = o.customer_id
JOIN scratch.dice whole ON whole.n = o.id
JOIN scratch.digit line ON line.n <= whole.e % 4
JOIN scratch.dice item ON item.n = 2000 + o.id * 4 + line.n
JOIN drugs ON drugs.id = 1 + (whole.f + line.n * 5) % 16;

UPDATE stock_batches
JOIN (SELECT batch_id, SUM(quantity) AS boxes
      FROM sales_order_items JOIN sales_orders ON sales_orders.id = order_id
      WHERE status <> 'cancelled' GROUP BY batch_id) sold ON sold.batch_id = stock_batches.id
SET quantity_received = quantity_received + sold.boxes;

ANALYZE TABLE regions, customers, drugs, stock_batches, sales_orders, sales_order_items;
