#include "sql/policy/presets.hpp"

#include "harness/catch.hpp"
#include "support/text.hpp"

namespace sqlscout::test {
namespace {

// Entries are "table.column", or "table.column#comment". A table has the columns listed for it, in that order.
void expect_preset(std::string_view expected, const std::string& type, std::string_view entries) {
  std::vector<sql::Table> tables;
  for (const std::string& entry : split(entries, ' ')) {
    const std::vector<std::string> parts = split(entry, '#');
    const std::vector<std::string> name = split(parts.front(), '.');
    if (tables.empty() || tables.back().id.name != name.front()) tables.push_back({.id = {"app", name.front()}});
    tables.back().columns.push_back({.name = name.back(), .type = type, .comment = parts.size() > 1 ? parts[1] : ""});
  }
  for (const sql::Table& table : tables) {
    for (const sql::Column& column : table.columns) {
      CAPTURE(table.id.name, column.name);
      const std::string_view otherwise = sql::looks_personal(column) ? "personal" : "open";
      CHECK((sql::looks_secret(table, column) ? "secret" : otherwise) == expected);
    }
  }
}

}  // namespace

TEST_CASE("the secrets preset finds credentials however they are spelled") {
  expect_preset("secret", "varchar(99)",
                "u.password u.PasswordHash u.user_pass u.pay_pass u.pwd2 u.password_digest u.remember_digest u.salt "
                "u.remember_token u.user_activation_key u.two_factor_recovery_codes u.encrypted_otp_secret_iv "
                "u.encrypted_diagnosis u.notes_ciphertext u.private_key_pem u.api_v3_key u.psk u.database_url "
                "u.secques u.wx_session_key u.session_key u.card_no u.bank_account u.cert_no u.cc_debug_reply "
                "u.登录密码 u.身份证号码 u.kl#登录口令 u.x#密钥，请勿外传");
  expect_preset("secret", "bigint", "u.ssn u.card_number u.national_id u.pin");
}

TEST_CASE("the secrets preset finds columns that only their table explains") {
  expect_preset("secret", "text",
                "wp_options.option_value sys_config.config_value common_setting.svalue cache.value "
                "sessions.id sessions.payload django_session.session_data cart_sessions.session_value "
                "admin_session.session_id sys_user_online.sessionId forum_session.sid authtoken_token.key "
                "otp_totp_totpdevice.key credential.blob social_auth_usersocialauth.extra_data "
                "order_payment.additional_information customer_visitor.session_id customer_entity.confirmation "
                "users.confirmation_code carts.PHPSESSID");
}

TEST_CASE("the presets leave facts about secrets, and keys, open") {
  expect_preset("open", "varchar(99)",
                "u.token_type u.password_changed_at u.has_password u.public_key u.encryption_key_id u.encrypted_by "
                "u.exam_session_key u.card_type u.cc_last_4 u.status#token u.是否需要密码 u.密码修改时间 "
                "page_views.session_id sessions.session_id sessions.country chat_sessions.id chat_sessions.content "
                "sys_config.config_key product_texts.value tokens.id orders.additional_information "
                "u.ip_address u.peer_address u.website#Website_address u.smartphone u.automobile u.address_type "
                "u.pic#图片地址 u.email_status bookings.confirmation");
  expect_preset("open", "int", "u.token_count u.max_token u.payment_token_id u.resident_id u.address_id u.is_mobile");
}

TEST_CASE("the personal preset finds phones and addresses") {
  expect_preset("personal", "varchar(99)",
                "u.phonenumber u.phone_e164 u.mobile u.user_email u.email_canonical u.address_line_2 u.street_name "
                "u.address_content u.收货地址 u.lxdh#联系电话");
}

}  // namespace sqlscout::test
