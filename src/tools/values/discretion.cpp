#include "tools/values/discretion.hpp"

#include <algorithm>

#include "sql/policy/phrases.hpp"
#include "sql/policy/presets.hpp"
#include "sql/syntax/words.hpp"
#include "support/text.hpp"

namespace sqlscout::tools::values {
namespace {

using sql::Phrases;

bool names_person(std::string_view words) {
  static const Phrases people(
      "*user *person people *customer cust client member employee emp staff worker admin administrator account "
      "contact patient doctor physician nurse student pupil teacher professor instructor tutor advisor author writer "
      "editor reviewer actor actress artist singer composer musician director producer player athlete coach captain "
      "driver pilot passenger guest visitor buyer seller payer payee *holder owner manager supervisor leader head "
      "operator creator modifier updater approver assignee reporter requester sender recipient receiver consignee "
      "addressee subscriber applicant candidate participant attendee donor borrower beneficiary resident citizen "
      "agent rep representative salesman cashier clerk officer president chairman ceo founder winner spouse father "
      "mother guardian child children friend kin lead profile man woman men women yonghu kehu yuangong "
      "人 者 员 师 用户 客户 顾客 员工 职工 学生 医生 病患 经理 主管 店长 家长 家属 司机 乘客 旅客 业主 户主 买家 卖家 "
      "好友");
  return people.ends(words) || (words.ends_with('s') && people.ends(words.substr(0, words.size() - 1)));
}

bool names_someone(std::string_view words) {
  static const Phrases names(
      "firstname lastname middlename givenname familyname maidenname surname forename fullname realname truename "
      "legalname fname lname mname uname initials *nickname nick *username screenname login loginname logon handle by "
      "signature xm xingming lxr 姓名 姓 姓氏 名字 昵称 用户名 登录名 账号 帐号 户名 签名");
  static const Phrases reversed("first last middle given family full");
  static const Phrases labels("name names nm id ids no code 名称 名 编号");
  static const Phrases sides("billing shipping ship bill delivery from to card");
  const auto owner = labels.before_ending(words);
  return names.ends(words) || names_person(words) || (owner && (names_person(*owner) || sides.ends(*owner))) ||
         (words.starts_with("name_") && reversed.ends(words));
}

bool names_prose_or_trace(std::string_view words) {
  static const Phrases phrases(
      "description desc descr comment comments note notes remark remarks memo content body message msg text summary "
      "abstract bio biography intro detail details review feedback answer question subject subtitle payload json xml "
      "html sql query params data url uri link path file filename pic pics picture photo image img icon logo avatar "
      "ip uuid guid hash openid unionid wechat weixin qq zip zipcode postcode postalcode birthday birthdate dob plate "
      "sjh lxdh dz dizhi 描述 备注 内容 说明 简介 详情 留言 评论 摘要 正文 意见 链接 路径 图片 头像 图标 邮编 邮政编码 "
      "生日 "
      "微信 微信号 车牌 车牌号 门牌号");
  return phrases.ends(words);
}

// By its name, or by columns that only a person has.
bool holds_people(const sql::Table& table) {
  static const Phrases trailers(
      "info information data detail details list entity varchar text grid flat master base record records history log "
      "bak backup copy tmp old address addresses 表 信息 资料 档案 列表 名单 记录 地址");
  static const Phrases traits(
      "gender sex age birthday birthdate birth dob firstname lastname salary email phone mobile "
      "telephone nationality 性别 年龄 生日 出生日期 邮箱 手机号 手机 电话");
  const auto is_about_people = [](std::string_view words) {
    for (std::optional rest = words; rest; rest = trailers.before_ending(*rest)) {
      if (names_person(*rest)) return true;
    }
    return false;
  };
  return is_about_people(sql::words_of(table.id.name)) || is_about_people(sql::subject_of(table.comment)) ||
         std::ranges::any_of(table.columns, [](const sql::Column& column) {
           return traits.ends(sql::words_of(column.name)) || traits.ends(sql::subject_of(column.comment));
         });
}

// Whether the column names its row, as "name" does, and not some other thing, as "city_name" does.
bool names_own_row(std::string_view words, const sql::Table& table) {
  static const Phrases labels("*name nm alias value label slug mc 名称 名 值");
  static const Phrases variants("en cn zh english chinese display short local preferred other 中文 英文");
  const auto before = labels.before_ending(words, variants);
  constexpr std::size_t longest_abbreviation = 3;
  return before && (before->size() <= longest_abbreviation || variants.is(*before) ||
                    sql::words_of(table.id.name).contains(*before));
}

bool is_short_text(const sql::Column& column) {
  return column.family() == sql::TypeFamily::text && !column.type.starts_with("medium") &&
         !column.type.starts_with("long");
}

// A phone, card, ID or order number, a date or an IP address, however it is punctuated.
bool has_long_number(std::string_view value) {
  constexpr int shortest_phone = 7;
  int digits = 0;
  for (const char c : value) {
    if (is_ascii_digit(c)) {
      if (++digits == shortest_phone) return true;
    } else if (!std::string_view(" -.()/*").contains(c)) {
      digits = 0;
    }
  }
  return false;
}

// Keys and hashes change between digits, capitals and small letters far more often than words do.
bool looks_random(std::string_view word) {
  constexpr std::size_t shortest_key = 12;
  constexpr std::size_t longest_word = 40;
  if (word.size() < shortest_key || !std::ranges::all_of(word, is_ascii)) return false;
  std::size_t changes = 0;
  for (std::size_t i = 1; i < word.size(); ++i) {
    const char last = word[i - 1];
    const char next = word[i];
    changes += (is_ascii_digit(last) && is_ascii_letter(next)) || (is_ascii_letter(last) && is_ascii_digit(next)) ||
               (last != ascii_upper(last) && next != ascii_lower(next));
  }
  return changes * 5 > word.size() || word.size() > longest_word;
}

bool looks_like_address(std::string_view value) {
  static const Phrases streets("street st avenue ave road rd lane ln drive dr boulevard blvd way court place parkway");
  if (std::ranges::none_of(value, is_ascii_digit)) return false;
  const auto holds = [&](std::string_view part) { return value.contains(part); };
  if ((holds("路") || holds("街") || holds("巷") || holds("道") || holds("栋")) && (holds("号") || holds("室")))
    return true;
  return is_ascii_digit(value.front()) && streets.ends(sql::words_of(value.substr(0, value.find(','))));
}

bool looks_like_name(std::string_view value) {
  static const sql::WordSet given_names(
      "mr mrs ms dr adam ahmed alan alex ali alice amanda amy ana andrew angela ann anna anne anthony barbara ben "
      "betty "
      "bill bob brian carlos carol charles chris christopher dan daniel dave david deborah donald donna edward "
      "elizabeth emily emma eric eva frank gary george hans helen henry ivan jack james jan jane jason jean jeff "
      "jennifer jessica jim joe john jose joseph juan julia karen kate kenneth kevin laura linda lisa luis margaret "
      "maria marie mark martin mary matthew michael michelle mike mohammed nancy nick olivia patricia patrick paul "
      "peter pierre priya rachel raj richard robert ruth ryan sam sandra sara sarah scott sharon sophie stephen steve "
      "steven susan thomas tim tom william chen huang li liu wang wu yang zhang zhao zhou");
  static constexpr std::string_view surnames =
      "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭"
      "陆汪范石廖贾夏韦傅邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤欧高金方白";
  if (is_ascii(value.front())) {
    return std::ranges::count(value, ' ') <= 3 &&
           given_names.contains(to_lower(value.substr(0, value.find_first_of(" ._,"))));
  }
  static const Phrases not_names("省 市 区 县 州 色 级 卡 部 店 类");
  const std::size_t length = count_characters(value);
  return length >= 2 && length <= 3 && surnames.contains(utf8_prefix(value, 3)) && !not_names.ends(value);
}

}  // namespace

bool is_readable(const sql::Table& table, const sql::Column& column, const sql::Policy& policy) {
  return policy.shows(table.id, column.name) && policy.protection(table, column) == sql::Protection::none;
}

std::vector<const sql::Column*> columns_to_profile(const sql::Table& table, const sql::Policy& policy) {
  constexpr std::size_t most_columns = 64;
  const bool of_people = holds_people(table);
  const auto is_private = [&](std::string_view words) {
    return names_someone(words) || names_prose_or_trace(words) || (of_people && names_own_row(words, table));
  };
  // "Status of the customer" ends in a person, and is none.
  static const Phrases categories("type kind status state category level tier segment channel method region");
  std::vector<const sql::Column*> columns;
  for (const sql::Column& column : table.columns) {
    if (!is_short_text(column) || !is_readable(table, column, policy)) continue;
    if (sql::looks_secret(table, column) || sql::looks_personal(column)) continue;
    const std::string name = sql::words_of(column.name);
    if (is_private(name) || (!categories.ends(name) && is_private(sql::subject_of(column.comment)))) continue;
    if (columns.size() < most_columns) columns.push_back(&column);
  }
  return columns;
}

bool must_withhold(std::string_view value) {
  constexpr std::size_t most_words = 14;
  value = trim(value);
  if (value.empty()) return false;
  if (!is_valid_utf8(value) || count_characters(value) > longest_value) return true;
  if (value.find_first_of("@\n\r{<$=\\") != std::string_view::npos || value.contains("://") || value.contains("。")) {
    return true;
  }
  if (has_long_number(value) || looks_like_address(value)) return true;
  const std::vector<std::string> words = split(value, ' ');
  return words.size() > most_words || std::ranges::any_of(words, looks_random);
}

bool look_like_people(std::span<const std::string> values) {
  // The lists hold most Chinese surnames in use, but only the commonest given names of other languages.
  std::size_t weight = 0;
  for (const std::string& value : values) {
    if (!value.empty() && looks_like_name(value)) weight += is_ascii(value.front()) ? 8 : 2;
  }
  return weight > 0 && weight >= values.size();
}

}  // namespace sqlscout::tools::values
