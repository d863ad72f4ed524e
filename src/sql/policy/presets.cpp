#include "sql/policy/presets.hpp"

#include <algorithm>

#include "sql/policy/phrases.hpp"
#include "sql/syntax/words.hpp"

namespace sqlscout::sql {
namespace {

// Words that say how a value is kept, and leave it the same thing.
const Phrases& forms() {
  static const Phrases phrases(
      "*hash hashed *salt digest enc encrypted encoded crypt crypted cipher ciphertext md sha bcrypt plain plaintext "
      "clear raw *value val text string str data blob json base hex *key *code *number num no nr nbr old new tmp temp "
      "bak backup copy confirm confirmation hint history reset v iv bidx pem 号码 号 码 值 哈希 散列 摘要 密文 明文 "
      "加密 串 信息");
  return phrases;
}

bool holds_text(const Column& column) {
  const TypeFamily family = column.family();
  return family == TypeFamily::text || family == TypeFamily::binary || column.type == "json";
}

bool holds_long_number(const Column& column) {
  return column.type.starts_with("int") || column.type.starts_with("bigint") || column.type.starts_with("mediumint") ||
         column.type.starts_with("smallint") || (column.type.starts_with("decimal") && column.type.contains(",0)"));
}

// "has_password" and "是否需要密码" are answers about the thing, not the thing.
bool asks_about_it(std::string_view before) {
  static const WordSet openings("is has have can must need needs require requires use uses allow enable whether show");
  return before.starts_with("是否") || openings.contains(before.substr(0, before.find('_')));
}

// A name such as "status" outweighs a comment such as "token".
bool name_says_otherwise(std::string_view words) {
  static const Phrases others("type kind status state flag count length time date at mode method label title name");
  return others.ends(words);
}

bool names_credential(std::string_view words) {
  static const Phrases credentials(
      "*password *passwords *passwd *pwd pswd psw pw passphrase *secret secrets *token credential credentials salt jwt "
      "bearer cookie cookies *apikey apikeys accesskey appkey authkey privatekey privkey masterkey clientkey "
      "consumerkey signingkey signkey encryptionkey encryptkey aeskey licensekey activationkey resetkey "
      "recoverykey confirmationkey securitykey sharedkey presharedkey psk hmackey serverkey sshkey "
      "paykey apiv3key mchkey merchantkey authcode authorizationcode resetcode recoverycode recoverycodes backupcodes "
      "activationcode verificationcode verifycode smscode securityanswer secretanswer passwordanswer "
      "authenticationstring connectionstring sessiondata sessdata sessionpayload seedphrase mnemonicphrase totp "
      "totpseed otpseed mfaseed userpass loginpass adminpass dbpass smtppass mailpass ftppass passhash mima "
      "paypass emailpass proxypass sshpass wifipass crypthash linkhash rememberdigest resetdigest activationdigest "
      "accesstokens sessiontokens confirmcode protectcode secques authstr providerauth basicauth dsn databaseurl "
      "webhookurl citizenid ciphertext configvalue settingvalue "
      "密码 口令 密钥 秘钥 私钥 令牌 盐值 加密盐 密码盐 验证码 密保答案 登录凭证 访问凭证 会话数据 助记词");
  const auto before = credentials.before_ending(words, forms());
  if (before) return !asks_about_it(*before);
  // In a warehouse, "exam_session_key" is a dimension's key.
  static const Phrases session_keys("sessionkey");
  static const Phrases logins("wx wechat weixin mini app user login auth api web php encrypted");
  if (const auto owner = session_keys.before_ending(words, forms())) return owner->empty() || logins.ends(*owner);
  // What an application encrypts, and what it keeps of its talk with a card gateway.
  return words == "pass" || words == "authorization" || words.starts_with("cc_debug_") ||
         (words.starts_with("encrypted_") && !name_says_otherwise(words) && !words.ends_with("_by") &&
          !words.ends_with("_id"));
}

// These are often kept as numbers.
bool names_secret_number(std::string_view words) {
  static const Phrases numbers(
      "cardnumber cardnum cardno cardnbr creditcard debitcard bankcard ccnumber ccnum ccno cccid cvv cvc "
      "cardsecuritycode iban bankaccountnumber bankaccountno ssn socialsecurity socialinsurancenumber nationalid "
      "nationalidnumber nationalidentifier nationalinsurancenumber idcard idnumber idno identitycard identitynumber "
      "identityno certno idcode bankaccount bankacct passportnumber passportno passport driverslicense driverlicense "
      "taxpayerid "
      "aadhaar aadhar sfz sfzh sfzhm shenfenzheng zjhm passcode otp "
      "身份证 证件号 护照号 社保号 社保卡 社会保障号 驾驶证 银行卡 信用卡 银行账号 银行帐号 卡号 支付密码");
  static const Phrases pins("pin pinhash password");
  const auto before = numbers.before_ending(words, forms());
  return (before && !asks_about_it(*before)) || pins.is(words) || words == "pan" || words == "card_pan" ||
         words == "card_pin";
}

bool is_settings_table(const Table& table, std::string_view words) {
  static const Phrases trailers("data info item items value values entry entries store table 表 信息 项");
  static const Phrases settings("*config configs configuration configurations conf cfg *setting *settings 配置 设置");
  static const Phrases maybe_settings("options params parameters properties variables env 参数");
  if (settings.before_ending(words, trailers) || settings.before_ending(subject_of(table.comment), trailers))
    return true;
  // A product's options belong to the product; the application's own belong to nothing.
  const auto is_owner = [&](const Column& column) {
    return &column != table.columns.data() && words_of(column.name).ends_with("_id");
  };
  return maybe_settings.ends(words) && std::ranges::none_of(table.columns, is_owner);
}

bool is_payload(std::string_view words) {
  static const Phrases payloads("data payload content contents bytes blob 数据 内容");
  return payloads.ends(words);
}

bool is_session_table(std::string_view words) {
  static const Phrases sessions("session sessions sessionattributes sessionstore useronline 会话 会话表");
  static const Phrases meetings("chat conversation game training class course exam therapy study upload 聊天 客服");
  const auto before = sessions.before_ending(words);
  return before && !meetings.ends(*before);
}

// The id of a login session is its cookie. That of a visit in an analytics table is a key to join on.
bool holds_logins(const Table& table, std::string_view words) {
  const auto is_state = [](const Column& column) {
    static const Phrases states("data payload sessionvalue sessionkey");
    return states.is(words_of(column.name)) || words_of(column.name) == "session_data";
  };
  return words.contains("admin") || words.contains("login") || words.contains("auth_") || words.ends_with("online") ||
         words == "spring_session" || std::ranges::any_of(table.columns, is_state);
}

// A column such as "value" or "data", which only its table explains.
bool table_makes_it_secret(const Table& table, std::string_view words) {
  static const Phrases values("*value val 值");
  static const Phrases keys("key keyhash hashedkey hash code verifier");
  static const Phrases session_ids("id sessionid sid sessid");
  const bool is_content = values.ends(words) || is_payload(words);
  const bool is_key = keys.is(words);
  if (words == "additional_information") return words_of(table.id.name).contains("payment");
  if (!is_content && !is_key && !session_ids.is(words)) return false;
  const std::string table_words = words_of(table.id.name);
  if (is_session_table(table_words)) {
    if (is_content) return is_payload(words) || words == "value" || words == "session_value";
    return words == "key" || words == "sid" || (!is_key && holds_logins(table, table_words));
  }
  static const Phrases vaults(
      "tokens token secrets credential credentials apikey apikeys passwords oauthconsumer totpdevice usersocialauth");
  if (vaults.ends(table_words)) return is_content || is_key;
  return is_content && (table_words == "cache" || is_settings_table(table, table_words));
}

bool is_in_key(const Table& table, const Column& column) {
  const auto holds_it = [&](const std::vector<std::string>& names) {
    return std::ranges::count(names, column.name) > 0;
  };
  return std::ranges::any_of(table.indexes, holds_it, &Index::columns) ||
         std::ranges::any_of(table.foreign_keys, holds_it, &ForeignKey::from_columns);
}

// A session's id or an account's confirmation key opens the account. The same names also serve to join and count
// visits, chats and bookings, which a key or the table's name shows.
bool opens_an_account(const Table& table, const Column& column, std::string_view words) {
  static const Phrases session_ids("sessionid sessid phpsessid phpsessionid jsessionid loginsessionid");
  static const Phrases confirmations("confirmation confirmationcode confirmationhash confirmkey confirmhash");
  static const Phrases activity(
      "session sessions *view *views event events click clicks hit hits visit visits impression impressions message "
      "messages chat chats conversation conversations");
  static const Phrases accounts("user users customer customers account accounts member members");
  static const Phrases trailers("entity grid flat info");
  const bool is_session_id = session_ids.is(words);
  if ((!is_session_id && !confirmations.is(words)) || is_in_key(table, column)) return false;
  const std::string table_words = words_of(table.id.name);
  return is_session_id ? !activity.ends(table_words) : accounts.before_ending(table_words, trailers).has_value();
}

bool names_contact(std::string_view words, bool is_text) {
  static const Phrases trailers(
      "*number num no nr line detail details content road full text work home e canonical normalized uppercase "
      "lowercase hash enc encrypted 号码 号");
  static const Phrases phones("*phone *mobile tel fax cell msisdn 手机 电话 传真 联系方式");
  static const Phrases places("*email mail street streetname *address addr 邮箱 电子邮件 地址 住址");
  static const Phrases machines(
      "ip ipv4 ipv6 mac remote server host web website site url wallet contract token image peer vip vpn vpnpublic "
      "vpnprivate gateway network listen proxy memory auto smart head ear micro "
      "图片 链接 访问 下载 头像 文件 请求 回调 视频 跳转 接口 图标 页面 服务器 资源 路由 网站 主机 合约 钱包");
  auto before = phones.before_ending(words, trailers);
  if (!before && is_text) before = places.before_ending(words, trailers);
  return before && !asks_about_it(*before) && !machines.ends(*before);
}

}  // namespace

bool looks_secret(const Table& table, const Column& column) {
  const bool is_text = holds_text(column);
  if (!is_text && !holds_long_number(column)) return false;
  const auto names_secret = [&](std::string_view words) {
    return names_secret_number(words) || (is_text && names_credential(words));
  };
  const std::string name = words_of(column.name);
  // A number that the table counts up, such as "id_number", is a key.
  if (names_secret(name)) return !column.auto_increment;
  if (is_text && (table_makes_it_secret(table, name) || opens_an_account(table, column, name))) return true;
  if (column.comment.empty() || (!is_text && (name == "id" || name.ends_with("_id")))) return false;
  return !name_says_otherwise(name) && names_secret(subject_of(column.comment));
}

bool looks_personal(const Column& column) {
  const bool is_text = holds_text(column);
  if (!is_text && !column.type.starts_with("bigint") && !column.type.starts_with("int")) return false;
  const std::string name = words_of(column.name);
  if (names_contact(name, is_text)) return true;
  static const Phrases others("id ip url uri link path pic img image icon logo");
  return is_text && !name_says_otherwise(name) && !others.ends(name) && names_contact(subject_of(column.comment), true);
}

}  // namespace sqlscout::sql
