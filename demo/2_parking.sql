-- A car-park business, as such schemas often are: Chinese comments, coded statuses and no declared foreign keys.
CREATE DATABASE parking CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci;
USE parking;

CREATE TABLE parking_lot (
  id INT PRIMARY KEY COMMENT '停车场编号',
  name VARCHAR(40) NOT NULL COMMENT '停车场名称',
  district VARCHAR(20) NOT NULL COMMENT '所在区',
  space_count INT NOT NULL COMMENT '车位总数',
  hourly_rate DECIMAL(6, 2) NOT NULL COMMENT '每小时收费(元),不足一小时按一小时计,30分钟内免费',
  daily_cap DECIMAL(6, 2) NOT NULL COMMENT '每日封顶收费(元)'
) COMMENT '停车场';

CREATE TABLE parking_space (
  id INT PRIMARY KEY COMMENT '车位编号',
  lot_id INT NOT NULL COMMENT '所属停车场',
  space_no VARCHAR(10) NOT NULL COMMENT '车位号',
  space_type TINYINT NOT NULL COMMENT '车位类型:1-普通 2-充电 3-无障碍',
  UNIQUE KEY uk_lot_space (lot_id, space_no)
) COMMENT '车位';

CREATE TABLE vehicle (
  id INT PRIMARY KEY COMMENT '车辆编号',
  plate_no VARCHAR(10) NOT NULL COMMENT '车牌号',
  energy_type TINYINT NOT NULL COMMENT '能源类型:1-燃油 2-新能源',
  owner_name VARCHAR(20) NOT NULL COMMENT '车主称呼',
  owner_phone CHAR(11) NOT NULL COMMENT '车主手机号',
  owner_id_card CHAR(18) NOT NULL COMMENT '车主身份证号',
  is_member TINYINT NOT NULL COMMENT '是否会员:0-否 1-是(停车费八折)',
  registered_on DATE NOT NULL COMMENT '登记日期',
  UNIQUE KEY uk_plate (plate_no)
) COMMENT '车辆及车主';

CREATE TABLE parking_visit (
  id BIGINT PRIMARY KEY COMMENT '记录编号',
  lot_id INT NOT NULL COMMENT '停车场',
  space_id INT NOT NULL COMMENT '车位',
  vehicle_id INT NOT NULL COMMENT '车辆',
  entry_time DATETIME NOT NULL COMMENT '入场时间',
  exit_time DATETIME COMMENT '出场时间,在场车辆为空',
  status TINYINT NOT NULL COMMENT '状态:0-在场 1-已缴费离场 2-免费离场 3-欠费离场',
  due_amount DECIMAL(8, 2) COMMENT '应收停车费(元),离场时计算',
  discount_amount DECIMAL(8, 2) COMMENT '会员优惠(元)',
  paid_amount DECIMAL(8, 2) COMMENT '实付停车费(元)',
  pay_method TINYINT COMMENT '支付方式:1-现金 2-微信 3-支付宝,未支付为空',
  KEY idx_lot_entry (lot_id, entry_time),
  KEY idx_vehicle (vehicle_id)
) COMMENT '停车记录(车辆进出场流水)';

CREATE TABLE daily_income (
  lot_id INT NOT NULL COMMENT '停车场',
  stat_date DATE NOT NULL COMMENT '营业日期,按出场时间统计,截至昨日',
  visit_count INT NOT NULL COMMENT '离场车次',
  due_amount DECIMAL(10, 2) NOT NULL COMMENT '应收金额(元)',
  discount_amount DECIMAL(10, 2) NOT NULL COMMENT '优惠金额(元)',
  unpaid_amount DECIMAL(10, 2) NOT NULL COMMENT '欠费金额(元)',
  cash_amount DECIMAL(10, 2) NOT NULL COMMENT '现金收入(元)',
  wechat_amount DECIMAL(10, 2) NOT NULL COMMENT '微信收入(元)',
  alipay_amount DECIMAL(10, 2) NOT NULL COMMENT '支付宝收入(元)',
  received_amount DECIMAL(10, 2) NOT NULL COMMENT '实收金额(元)= 现金 + 微信 + 支付宝',
  PRIMARY KEY (lot_id, stat_date)
) COMMENT '停车场每日收入(营收日报)';

INSERT INTO parking_lot VALUES
  (1, '中心广场停车场', '黄浦区', 60, 12, 60),
  (2, '火车站北停车场', '静安区', 50, 10, 50),
  (3, '科技园停车场', '浦东新区', 40, 6, 30),
  (4, '人民医院停车场', '徐汇区', 40, 8, 40),
  (5, '滨江公园停车场', '浦东新区', 30, 5, 25),
  (6, '体育中心停车场', '闵行区', 20, 5, 20);

INSERT INTO parking_space
SELECT ROW_NUMBER() OVER (ORDER BY lot.id, n), lot.id, CONCAT('B', 1 + n DIV 30, '-', LPAD(n + 1, 3, '0')),
       CASE WHEN n < 2 THEN 3 WHEN n % 5 = 0 THEN 2 ELSE 1 END
FROM parking_lot lot JOIN scratch.dice ON n < lot.space_count;

-- No real mobile number starts with 100, and no real ID number with 000000.
INSERT INTO vehicle
SELECT n, CONCAT(ELT(1 + a % 5, '沪A', '沪A', '沪B', '苏E', '浙A'), IF(b % 3 = 0, 'D', ''), LPAD(n * 7919 % 100000, 5, '0')),
       IF(b % 3 = 0, 2, 1),
       CONCAT(SUBSTR('王李张刘陈杨黄赵吴周', 1 + c % 10, 1), IF(n % 2 = 1, '先生', '女士')),
       CONCAT('100', LPAD(n, 8, '0')),
       CONCAT('000000', DATE_FORMAT(DATE '1965-01-01' + INTERVAL d % 13000 DAY, '%Y%m%d'), LPAD(n, 3, '0'), 'X'),
       e % 4 = 0, @today - INTERVAL 100 + f % 900 DAY
FROM scratch.dice WHERE n BETWEEN 1 AND 612;

-- Up to 80 stays on each of 100 days. A stay ends on the day it began, and each day strides through the 240 spaces
-- and 600 of the vehicles from a random start, so no space holds two cars and no car is in two places.
CREATE TABLE scratch.stay AS
SELECT 1 + (the_day.a + stay.n % 80 * 37) % 240 AS space_id,
       1 + (the_day.b + stay.n % 80 * 7) % 600 AS vehicle_id,
       CAST(@today - INTERVAL stay.n DIV 80 DAY + INTERVAL 6 * 3600 + stay.a % (12 * 3600) SECOND AS DATETIME)
         AS entry_time,
       5 + LEAST(stay.b % 350, stay.c % 350) AS minutes,
       stay.d % 100 < 4 AS left_unpaid,
       CASE WHEN stay.e % 100 < 10 THEN 1 WHEN stay.e % 100 < 65 THEN 2 ELSE 3 END AS pay_method
FROM scratch.dice stay JOIN scratch.dice the_day ON the_day.n = stay.n DIV 80
WHERE stay.f % 100 < 70 + the_day.c % 30;

-- The other 12 vehicles came yesterday and are still there, so that the lots are not empty at any hour.
DELETE FROM scratch.stay WHERE space_id % 20 = 3 AND entry_time >= @today - INTERVAL 1 DAY;
INSERT INTO scratch.stay
SELECT n * 20 + 3, 601 + n, @today - INTERVAL 600 + a % 36000 SECOND, 3 * 24 * 60, 0, 2 FROM scratch.dice WHERE n < 12;

INSERT INTO parking_visit
SELECT ROW_NUMBER() OVER (ORDER BY entry_time, space_id), lot_id, space_id, vehicle_id, entry_time,
       IF(status = 0, NULL, exit_time), status, IF(status = 0, NULL, due), IF(status = 0, NULL, due * discount),
       CASE status WHEN 0 THEN NULL WHEN 1 THEN due * (1 - discount) ELSE 0 END, IF(status = 1, pay_method, NULL)
FROM (SELECT stay.*, space.lot_id, entry_time + INTERVAL minutes MINUTE AS exit_time,
             CASE WHEN entry_time + INTERVAL minutes MINUTE > @now THEN 0
                  WHEN minutes <= 30 THEN 2
                  WHEN left_unpaid THEN 3
                  ELSE 1 END AS status,
             IF(minutes <= 30, 0, LEAST(CEIL(minutes / 60) * lot.hourly_rate, lot.daily_cap)) AS due,
             0.2 * vehicle.is_member AS discount
      FROM scratch.stay
      JOIN parking_space space ON space.id = stay.space_id
      JOIN parking_lot lot ON lot.id = space.lot_id
      JOIN vehicle ON vehicle.id = stay.vehicle_id
      WHERE entry_time <= @now) priced;

INSERT INTO daily_income
SELECT lot_id, DATE(exit_time), COUNT(*), SUM(due_amount), SUM(discount_amount),
       SUM(due_amount - discount_amount - paid_amount),
       SUM(IF(pay_method = 1, paid_amount, 0)), SUM(IF(pay_method = 2, paid_amount, 0)),
       SUM(IF(pay_method = 3, paid_amount, 0)), SUM(paid_amount)
FROM parking_visit WHERE exit_time < @today GROUP BY lot_id, DATE(exit_time);

ANALYZE TABLE parking_lot, parking_space, vehicle, parking_visit, daily_income;
