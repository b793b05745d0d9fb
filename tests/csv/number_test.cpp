#include "csv/number.hpp"

#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace lexrow::csv {
namespace {

std::pair<u64, std::string> exact_key(const std::string& text) {
  const u64 key = number_key(text, '.');
  std::string tail;
  if (has_tail(key)) append_tail(text, '.', tail);
  return {key, tail};
}

TEST(CsvNumbers, SpellingsOfOneValueTieAndValuesRise) {
  const std::vector<std::vector<std::string>> rising = {
      {"-inf", "−Infinity"},
      {"-1e5000"},
      {"-9223372036854775809", "-9,223,372,036,854,775,809.0"},
      {"-9223372036854775808"},
      {"-1234.5", "−1 234.50", "-1'234.5", "-.12345E4"},
      {"-1e-5000"},
      {"0", "-0.0", "+0e99999999999999999999", ".0", "0."},
      {"1e-5000", "0.10e-4999"},
      {"1.1e-5000"},
      {"1e-101", "0.1000-100"},
      {"0.02", "0.2D-01", "2.d-2", "2e−2"},
      {"1", "001", "1.00000000000000000000"},
      {"1.00000000000000000001", "0.00100000000000000000001000e3"},
      {"1.000000000000000000011"},
      {"1e2039"},
      {"1e2040"},
      {"2e2040"},
      {"1e2041"},
      {"INF", "+inf"},
      {"", "NA", "n/a", "#N/A", "<NA>", "NULL", "None", "NaN", "-nan(ind)", "\\N"}};
  std::pair<u64, std::string> before{not_a_number, ""};
  for (const auto& spellings : rising) {
    EXPECT_LT(before, exact_key(spellings[0])) << spellings[0];
    before = exact_key(spellings[0]);
    for (const std::string& text : spellings) EXPECT_EQ(exact_key(text), before) << text;
  }
  EXPECT_EQ(before.first, missing_key);
}

TEST(CsvNumbers, OtherTextIsRefused) {
  for (const char* text :
       {".", "-", "+-1", "1e", "e1", "1e+", "0x10", "3D7", "1-100", "1.5-10", "$5", "5%", "1,23",
        "0,123", "1234,567", "1,234e5", "1,234 567", "1.2.3", "-NA"}) {
    EXPECT_EQ(number_key(text, '.'), not_a_number) << text;
  }
}

TEST(CsvNumbers, OrderAsDoublesDo) {
  std::mt19937_64 random(3);
  const auto spell = [&](double value) {
    char text[64];
    std::snprintf(text, sizeof text, random() % 2 == 0 ? "%.17g" : "%.18e", value);
    return exact_key(text);
  };
  for (int round = 0; round < 20000; ++round) {
    const double a = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random() | 1)),
                                static_cast<int>(random() % 200) - 150);
    const double b = std::nextafter(a + std::ldexp(std::abs(a), -(round % 60)), INFINITY);
    ASSERT_LT(spell(a), spell(b)) << a;
  }
}

TEST(CsvNumbers, ShowTheirDecimalMark) {
  EXPECT_EQ(shown_decimal_mark("1,5"), ',');
  EXPECT_EQ(shown_decimal_mark("1,234,567"), '.');
  EXPECT_EQ(shown_decimal_mark("1.234"), 0);
  EXPECT_EQ(doubtful_mark("-1.234"), '.');
  EXPECT_EQ(doubtful_mark("0.234"), 0);
}

}  // namespace
}  // namespace lexrow::csv
