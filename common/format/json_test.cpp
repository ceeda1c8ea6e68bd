#include "common/format/json.h"

#include "common/format/testing.h"

namespace ac::test {
namespace {

using Json = LocaleTest;

std::string member(std::string_view bytes) {
    std::string out;
    append_json_name(out, "k", bytes);
    return out;
}

TEST_F(Json, KeepsValidText) {
    EXPECT_EQ(member(""), R"("k":"")");
    EXPECT_EQ(member("a/é日😀�"), R"("k":"a/é日😀�")");
    EXPECT_EQ(member("\xf4\x8f\xbf\xbf"), "\"k\":\"\xf4\x8f\xbf\xbf\"");
}

TEST_F(Json, EscapesSyntaxAndControls) {
    EXPECT_EQ(member("\"\\\b\f\n\r\t"), R"("k":"\"\\\b\f\n\r\t")");
    EXPECT_EQ(member(std::string_view("\0\x1b\x7f", 3)), R"("k":"\u0000\u001b\u007f")");
    EXPECT_EQ(member("\xc2\x9f\xe2\x80\xa8\xe2\x80\xa9"), R"("k":"\u009f\u2028\u2029")");
}

TEST_F(Json, ReplacesEachInvalidByteAndAddsTheExactOnes) {
    EXPECT_EQ(member("\xff"), R"("k":"�","k_base64":"/w==")");
    EXPECT_EQ(member("\xc0\xaf"), R"("k":"��","k_base64":"wK8=")");                // overlong
    EXPECT_EQ(member("\xed\xa0\x80"), R"("k":"���","k_base64":"7aCA")");           // surrogate
    EXPECT_EQ(member("\xf4\x90\x80\x80"), R"("k":"����","k_base64":"9JCAgA==")");  // too high
    EXPECT_EQ(member("\xe2\x80z\xc3"), R"("k":"��z�","k_base64":"4oB6ww==")");     // cut short
}

TEST_F(Json, Base64AgreesWithGnu) {
    REQUIRE_REFERENCE("base64");
    std::string bytes = "\xff";
    while (bytes.size() < 1000) bytes += static_cast<char>(below(256));
    const std::string encoded = run({.argv = {reference("base64"), "-w0"}, .input = bytes}).out;
    EXPECT_TRUE(member(bytes).ends_with(R"(","k_base64":")" + encoded + '"'));
}

}  // namespace
}  // namespace ac::test
