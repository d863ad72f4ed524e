#include "tools/values/value_index.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "schema_index/words.hpp"
#include "sql/policy/phrases.hpp"
#include "support/text.hpp"

namespace sqlscout::tools::values {
namespace {

constexpr std::size_t most_holders = 12;
constexpr std::size_t longest_phrase = 24;  // In terms.

// The shortest run at the start of `rest` by which a longer value may be found; 0 if there is none.
std::size_t anchor_length(Terms rest, std::size_t value_length) {
  if (rest[0].kind == Term::Kind::word) return rest[0].text.size() > 2 && value_length > 1 ? 1 : 0;
  if (rest[0].kind != Term::Kind::ideograph) return 0;
  // Two characters say enough only of a short value that they start: 华东 of 华东区.
  if (rest.size() == value_length && (value_length == 3 || value_length == 4)) return 2;
  return rest.size() >= 3 && value_length > 3 ? 3 : 0;
}

// "CA" and "IT" are codes where the question too has them in capitals.
bool is_code(Terms phrase) {
  const std::string_view text = text_of(phrase);
  return text.size() > 1 && text.size() <= 4 && is_ascii_letter(text.front()) &&
         std::ranges::all_of(text, [](char c) { return c == ascii_upper(c) && c != ' '; });
}

}  // namespace

// One question's way through the index, under its lock.
class ValueIndex::Search {
 public:
  Search(const ValueIndex& index, Terms question, std::span<const sql::TableName> candidates)
      : index_(index), question_(question) {
    for (const sql::TableName& id : candidates) {
      const auto found = index.entries_.find(id);
      if (found != index.entries_.end() && !found->second.keys.empty()) candidates_.push_back(&found->second);
    }
  }

  std::vector<ValueMatch> run() {
    for (std::size_t start = 0; start < question_.size(); ++start) {
      std::uint64_t hash = 0;
      for (std::size_t length = 1; length <= std::min(longest_phrase, question_.size() - start); ++length) {
        hash = extended(hash, question_[start + length - 1]);
        if (index_.holders_.contains(hash)) follow(question_.subspan(start, length), hash);
      }
    }
    std::vector<ValueMatch> matches;
    for (const Hit& hit : hits_) {
      // In "east china", 'East China' outweighs 'China', and leaves no room for 'North China'.
      const auto outweighs = [&](const Hit& other) {
        return other.strength > hit.strength && other.phrase.data() <= hit.phrase.data() &&
               other.phrase.end() >= hit.phrase.end() &&
               (other.phrase.size() > hit.phrase.size() ||
                (!other.key.is_part && hit.key.is_part && hit.strength < 0.5));
      };
      const bool outweighed = std::ranges::any_of(hits_, outweighs);
      if (outweighed && hit.key.is_part) continue;
      const ColumnValues& column = hit.table->columns[hit.key.column];
      matches.push_back(
          {hit.table->id, column.name, column.values[hit.key.value], hit.strength * (outweighed ? 0.4 : 1)});
    }
    return matches;
  }

 private:
  struct Hit {
    const TableValues* table;
    Key key;
    Terms phrase;
    double strength;
  };

  void follow(Terms phrase, std::uint64_t hash) {
    if (!is_telling(phrase) && !is_code(phrase)) return;
    for (const Entry* entry : candidates_) visit(*entry, phrase, hash, true);
    const auto [first, last] = index_.holders_.equal_range(hash);
    if (static_cast<std::size_t>(std::distance(first, last)) >= most_holders) return;
    for (auto holder = first; holder != last; ++holder) {
      if (std::ranges::count(candidates_, holder->second) == 0) visit(*holder->second, phrase, hash, false);
    }
  }

  void visit(const Entry& entry, Terms phrase, std::uint64_t hash, bool is_candidate) {
    constexpr std::size_t most_hits = 200;
    constexpr std::size_t most_sharing_a_part = 16;
    const auto keys = std::ranges::equal_range(entry.keys, hash, {}, &Key::hash);
    for (const Key& key : keys) {
      if (hits_.size() == most_hits) return;
      if (key.is_part && (keys.size() > most_sharing_a_part || comparisons_left_ == 0)) return;
      const std::string& value = entry.table->columns[key.column].values[key.value];
      Hit hit{entry.table.get(), key, phrase, 0};
      hit.strength = key.is_part ? strength_of_part(hit.phrase, value, is_candidate) : strength_of_whole(phrase, value);
      if (hit.strength > 0) hits_.push_back(hit);
    }
  }

  [[nodiscard]] bool is_schemas_own(Terms phrase) const { return index_.schema_words_.contains(hash_of(phrase)); }

  [[nodiscard]] double strength_of_whole(Terms phrase, std::string_view value) const {
    if (!is_telling(phrase)) return text_of(phrase) == trim(value) ? 0.6 : 0;
    if (is_schemas_own(phrase)) return 0.3;
    if (phrase.size() > (phrase[0].kind == Term::Kind::ideograph ? 2 : 1)) return 1;
    return phrase.size() > 1 || schema_index::folded(phrase[0].text) == schema_index::folded(trim(value)) ? 0.8 : 0.5;
  }

  // Widens `phrase` to all that the question and the value share around it.
  double strength_of_part(Terms& phrase, std::string_view value, bool is_candidate) {
    --comparisons_left_;
    const std::vector<Term> terms = terms_of(value);
    const auto shared = std::ranges::search(terms, phrase, {}, &Term::hash, &Term::hash);
    if (shared.empty()) return 0;
    auto first = phrase.begin();
    auto last = phrase.end();
    for (auto at = shared.begin(); at != terms.begin() && first != question_.begin() && at[-1].hash == first[-1].hash;
         --at) {
      --first;
    }
    for (auto at = shared.end(); at != terms.end() && last != question_.end() && at->hash == last->hash; ++at) ++last;
    phrase = {first, last};
    if (phrase.size() == terms.size() || !is_telling(phrase) || is_schemas_own(phrase)) return 0;

    const auto count = [&](Term::Kind kind) { return std::ranges::count(phrase, kind, &Term::kind); };
    const double share = static_cast<double>(phrase.size()) / static_cast<double>(terms.size());
    const bool says_much = count(Term::Kind::ideograph) > 2 || count(Term::Kind::word) + count(Term::Kind::number) > 1;
    if (says_much || share > 0.6) return 0.45 + (0.4 * share);
    return is_candidate ? 0.2 + (0.4 * share) : 0;
  }

  const ValueIndex& index_;
  Terms question_;
  std::vector<const Entry*> candidates_;
  std::vector<Hit> hits_;
  std::size_t comparisons_left_ = 96;
};

ValueIndex::Entry ValueIndex::entry_for(TableValues table, std::size_t room) {
  constexpr std::size_t bytes_per_key = sizeof(Key) + 48;  // With its node among the holders.
  constexpr std::size_t bytes_per_value = sizeof(std::string) + 16;
  Entry entry;
  // Short lists first, as they are the most use for their size.
  std::ranges::stable_sort(table.columns, {}, [](const ColumnValues& column) { return column.values.size(); });
  for (std::size_t position = 0; position < table.columns.size(); ++position) {
    ColumnValues& column = table.columns[position];
    std::uint32_t value = 0;
    // A long list may take only a part of what is left, so that later tables still have room for short ones.
    constexpr std::size_t short_list = 50;
    for (; value < column.values.size() && entry.bytes < (value < short_list ? room : room / 8); ++value) {
      const std::vector<Term> terms = terms_of(column.values[value]);
      const std::size_t before = entry.keys.size();
      const auto add = [&](Terms run, bool is_part) {
        entry.keys.push_back({hash_of(run), is_part, static_cast<std::uint16_t>(position), value});
      };
      if (!terms.empty()) add(terms, false);
      if (terms.size() == 1 && terms[0].kind == Term::Kind::word) {
        add(terms_of(sql::words_of(terms[0].text)), false);  // EastChina is also two words.
      }
      for (Terms rest = terms; !rest.empty(); rest = rest.subspan(1)) {
        if (const std::size_t length = anchor_length(rest, terms.size()); length > 0) add(rest.first(length), true);
      }
      entry.bytes += bytes_per_value + column.values[value].size() + (entry.keys.size() - before) * bytes_per_key;
    }
    if (value < column.values.size()) column.complete = false;
    column.values.resize(value);
    column.values.shrink_to_fit();
  }
  std::ranges::sort(entry.keys);
  entry.keys.erase(std::ranges::unique(entry.keys).begin(), entry.keys.end());
  entry.keys.shrink_to_fit();
  entry.table = std::make_shared<const TableValues>(std::move(table));
  return entry;
}

void ValueIndex::put(TableValues table) {
  std::vector<std::uint64_t> words;
  for (const std::string& name : std::exchange(table.names, {})) {
    const std::string spaced = sql::words_of(name);
    const std::vector<Term> terms = terms_of(spaced);
    words.push_back(hash_of(terms));
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const std::size_t length = terms[i].kind == Term::Kind::ideograph ? 2 : 1;
      if (i + length <= terms.size()) words.push_back(hash_of(Terms(terms).subspan(i, length)));
    }
  }
  std::size_t others = 0;
  {
    const std::shared_lock lock(mutex_);
    const auto old = entries_.find(table.id);
    others = bytes_ - (old == entries_.end() ? 0 : old->second.bytes);
  }
  Entry fresh = entry_for(std::move(table), most_bytes_ - std::min(others, most_bytes_));

  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[fresh.table->id];
  // A search's quick look may end after the full reading that began beside it.
  if (entry.table && fresh.table->provisional && !entry.table->provisional && entry.table->is_fresh()) return;
  forget(entry);
  entry = std::move(fresh);
  bytes_ += entry.bytes;
  schema_words_.insert(words.begin(), words.end());
  for (std::size_t i = 0; i < entry.keys.size(); ++i) {
    const std::uint64_t hash = entry.keys[i].hash;
    if ((i == 0 || entry.keys[i - 1].hash != hash) && holders_.count(hash) < most_holders)
      holders_.emplace(hash, &entry);
  }
}

void ValueIndex::forget(const Entry& entry) {
  bytes_ -= entry.bytes;
  for (const Key& key : entry.keys) {
    const auto [first, last] = holders_.equal_range(key.hash);
    const auto own = std::find_if(first, last, [&](const auto& holder) { return holder.second == &entry; });
    if (own != last) holders_.erase(own);
  }
}

void ValueIndex::keep_only(const sql::Catalog& catalog) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& named) {
    const bool is_gone = catalog.find(named.first) == nullptr;
    if (is_gone) forget(named.second);
    return is_gone;
  });
}

std::shared_ptr<const TableValues> ValueIndex::find(const sql::TableName& id) const {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : found->second.table;
}

std::vector<ValueMatch> ValueIndex::match(Terms question, std::span<const sql::TableName> candidates) const {
  const std::shared_lock lock(mutex_);
  return Search(*this, question, candidates).run();
}

}  // namespace sqlscout::tools::values
