// Fails each allocation, read and write of the calls of lexrow::io. Arguments are made beforehand,
// since that allocates too.
#pragma once

#include <fstream>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>

#include <lexrow/io/files.hpp>

#include "faults/faults.hpp"

namespace lexrow::test {

class FileFaults : public Faults {
 protected:
  void TearDown() override {
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), files_) << "a file was left";
    fs::remove_all(folder_);
    Faults::TearDown();
  }

  /// A suffix compresses it.
  std::string file(const char* name, std::string_view text = {}) {
    io::OutputFile output(own_, folder_ / name);
    output.write(text);
    output.commit();
    ++files_;
    return folder_ / name;
  }

  /// `check` makes the calls, and says whether their results are right.
  void expect(const std::function<bool(Context&)>& check) {
    Call call(Memory::host);
    call.run = [&, right = call.result(1)](Context& context) { *right = check(context); };
    on_disk(call, {.backend = Backend::cpu, .threads = 2});
  }

  /// `write` has to put `text` in the file, or else to leave it as it was.
  void expect_text(const std::string& path, std::string_view text,
                   const std::function<void(Context&)>& write) {
    expect([&](Context& context) {
      exempt([&] { std::ofstream(path) << "old"; });
      try {
        write(context);
      } catch (const Error&) {
        exempt([&] { EXPECT_EQ(stored_text(path), "old"); });
        throw;
      }
      exempt([&] { EXPECT_EQ(text_of(path), text); });
      return true;
    });
  }

  /// The same for a call that takes an open output.
  void expect_output(std::string_view text,
                     const std::function<void(Context&, io::OutputFile&)>& write) {
    const std::string path = file("output");
    expect_text(path, text, [&](Context& context) {
      io::OutputFile output(context, path);
      write(context, output);
      output.commit();
    });
  }

  /// For the steps that are not under test.
  Context own_{{.backend = Backend::cpu, .threads = 1}};

 private:
  static void exempt(const auto& step) {
    const Exemption exemption;
    step();
  }

  static std::string stored_text(const std::string& path) {
    std::ifstream stored(path);
    return {std::istreambuf_iterator(stored), {}};
  }

  std::string text_of(const std::string& path) {
    std::string text(1000, 0);
    text.resize(io::InputFile(own_, path).read(text));
    return text;
  }

  fs::path folder_ = make_folder();
  int files_ = 0;
};

}  // namespace lexrow::test
