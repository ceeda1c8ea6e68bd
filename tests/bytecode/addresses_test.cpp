// The addresses in the calls of an extension that does without the kit's checks.
#include <fcntl.h>
#include <sys/socket.h>

#include "bpf/calls_socket.h"
#include "tests/bytecode/fixture.h"

namespace ac::test {
namespace {

const anycall_signature signatures[] = {
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "kernel/calls.h"
};

struct RawCall {
    std::array<__u64, 5> arguments;
    long result;
    ac_message message;
    char room[512];
};

// As the extension knows them.
constexpr __u64 window_start = 3ULL << 32;
constexpr __u64 window_end = window_start + sizeof(RawCall);
constexpr __u64 message_address = window_start + offsetof(RawCall, message);
constexpr __u64 room_address = window_start + offsetof(RawCall, room);
constexpr __u64 no_fd = -1;

class Addresses : public testing::Test {
  protected:
    void SetUp() override {
        ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends), 0);
    }
    ~Addresses() override {
        for (const int fd : ends) close(fd);
    }

    // Makes the call on `window`. Returns the violation, or "".
    std::string call(int number, const std::array<__u64, 5>& arguments) {
        constexpr int load = BPF_LDX | BPF_MEM | BPF_DW;
        Code code = {instruction(load, 6, 1)};
        for (int index = 0; index < 5; index++)
            code.push_back(instruction(load, index + 1, 6, 8 * index));
        code.insert(code.end(),
                    {instruction(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, 0, number),
                     instruction(BPF_STX | BPF_MEM | BPF_DW, 6, 0, offsetof(RawCall, result)),
                     instruction(BPF_ALU | BPF_MOV), exit_instruction});
        const char* name = signatures[number].name;
        const Extension extension(object_of(code, std::string("writes: ") + name), sizeof window,
                                  {name, true});
        window.arguments = arguments;
        extension.window<RawCall>() = window;
        std::string violation = extension.run();
        window = extension.window<RawCall>();
        return violation;
    }
    __u64 end(int index) const { return ends[index]; }

    const testing::Matcher<std::string> is_outside = testing::EndsWith("memory outside the window");
    RawCall window{};
    int ends[2] = {-1, -1};
};

bool is_address(anycall_argument kind) {
    return kind == ANYCALL_A_ADDRESS || kind == ANYCALL_A_TEXT || kind == ANYCALL_A_BYTES_IN ||
           kind == ANYCALL_A_BYTES_OUT;
}

// Each call fails harmlessly: its descriptors are bad, and its paths are empty.
TEST_F(Addresses, EveryOneOfEveryCallHasARule) {
    for (int number = 0; number < ANYCALL_CALL_COUNT; number++) {
        const auto& kinds = signatures[number].arguments;
        if (std::ranges::none_of(kinds, is_address) || ANYCALL_IS_COPY(number)) continue;
        SCOPED_TRACE(signatures[number].name);
        std::array<__u64, 5> inside{};
        for (size_t index = 0; index < 5; index++) {
            inside[index] = is_address(kinds[index]) ? room_address : index == 0 ? no_fd : 2;
        }
        if (number == ANYCALL_NR_getsockopt || number == ANYCALL_NR_setsockopt)
            inside[1] = SOL_SOCKET;
        if (number == ANYCALL_NR_copy_file_range) inside[2] = no_fd;
        if (number == ANYCALL_NR_fcntl) inside[1] = F_GETLK;
        EXPECT_EQ(call(number, inside), "");
        for (size_t index = 0; index < 5; index++) {
            if (!is_address(kinds[index])) continue;
            for (const __u64 address :
                 {reinterpret_cast<__u64>(&window), window_start - 1, window_end + 1}) {
                auto outside = inside;
                outside[index] = address;
                EXPECT_THAT(call(number, outside), is_outside) << index;
            }
        }
    }
}

TEST_F(Addresses, TheWholeLengthCounts) {
    EXPECT_EQ(call(ANYCALL_NR_write, {end(0), window_end - 4, 4}), "");
    EXPECT_EQ(window.result, 4);
    EXPECT_THAT(call(ANYCALL_NR_read, {end(1), window_end - 4, 5}), is_outside);
    EXPECT_THAT(call(ANYCALL_NR_read, {end(1), window_end - 4, -4ULL}), is_outside);
    EXPECT_THAT(call(ANYCALL_NR_statx, {no_fd, room_address, 0, 0, window_end - 255}), is_outside);
    EXPECT_THAT(call(ANYCALL_NR_ppoll, {window_end - 15, 2, room_address}), is_outside);
    EXPECT_THAT(call(ANYCALL_NR_epoll_pwait, {no_fd, window_end - 23, 2}), is_outside);
    window.room[0] = 9;
    EXPECT_THAT(call(ANYCALL_NR_accept4, {no_fd, window_end - 8, room_address}), is_outside);
    for (const __u64 address : {0ULL, AC_NO_ADDRESS}) {
        EXPECT_EQ(call(ANYCALL_NR_read, {end(1), address, 4}), "");
        EXPECT_EQ(window.result, -EFAULT);
    }
}

TEST_F(Addresses, ThoseInsideAStructureCountToo) {
    const ac_message good = {.vector = message_address + offsetof(ac_message, buffer),
                             .vector_count = 1,
                             .buffer = room_address,
                             .size = 4};
    ASSERT_EQ(send(ends[0], "datagram", 8, 0), 8);
    window.message = good;
    EXPECT_EQ(call(ANYCALL_NR_recvmsg, {end(1), message_address}), "");
    EXPECT_STREQ(window.room, "data");
    EXPECT_EQ(window.message.flags, MSG_TRUNC);
    EXPECT_EQ(window.message.buffer, room_address);
    EXPECT_EQ(window.message.vector, good.vector);

    for (const auto field :
         {&ac_message::peer, &ac_message::vector, &ac_message::buffer, &ac_message::size}) {
        window.message = good;
        window.message.*field = reinterpret_cast<__u64>(&window);
        EXPECT_THAT(call(ANYCALL_NR_sendmsg, {end(0), message_address}), is_outside);
    }
    EXPECT_THAT(call(ANYCALL_NR_writev, {end(0), good.vector, 1}), is_outside);
    EXPECT_THAT(call(ANYCALL_NR_writev, {end(0), room_address, 17}),
                testing::EndsWith("16 buffers"));
    EXPECT_THAT(call(ANYCALL_NR_fcntl, {end(0), F_GETOWN_EX, room_address}),
                testing::HasSubstr("a command that"));
    window.message = {.control = room_address, .control_size = 16};
    EXPECT_THAT(call(ANYCALL_NR_sendmsg, {end(0), message_address}),
                testing::EndsWith("a control message"));
    window.message = {.peer = window_end, .peer_size = 1};  // as an anycall_xattr_value
    EXPECT_THAT(
        call(ANYCALL_NR_getxattrat, {no_fd, room_address, 0, room_address, message_address}),
        is_outside);
    EXPECT_THAT(
        call(ANYCALL_NR_setsockopt, {end(0), SOL_SOCKET, SO_ATTACH_FILTER, room_address, 16}),
        testing::HasSubstr("an option that"));
}

TEST_F(Addresses, OnlyAGrantedCopyReachesTheApplication) {
    const __u64 secret = 0x5ec2e7;
    const Code code = {
        instruction(BPF_LDX | BPF_MEM | BPF_DW, 1, 1),
        instruction(BPF_ALU64 | BPF_MOV, 6, 0, 0, 3),
        instruction(BPF_ALU64 | BPF_LSH, 6, 0, 0, 32),
        instruction(BPF_LDX | BPF_MEM | BPF_DW, 2, 6),
        instruction(BPF_ALU64 | BPF_MOV, 3, 0, 0, sizeof secret),
        instruction(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, 0, ANYCALL_NR_copy_from_caller),
        exit_instruction};
    const std::string object = object_of(code, "reads: copy_from_caller, read");
    const Extension granted(object, sizeof secret, {"copy_from_caller"});
    const Extension narrowed(object, sizeof secret, {"read"});
    granted.window<const void*>() = narrowed.window<const void*>() = &secret;
    EXPECT_EQ(granted.run(), "");
    EXPECT_EQ(granted.window<__u64>(), secret);
    EXPECT_THAT(narrowed.run(), testing::EndsWith("copy_from_caller, which it was not granted"));
    EXPECT_EQ(narrowed.window<const void*>(), &secret);
}

TEST_F(Addresses, ARegisterThatTheCallDoesNotTakeIsNotPassed) {
    sockaddr peer = {.sa_family = 77};
    ASSERT_EQ(send(ends[0], "x", 1, 0), 1);
    EXPECT_EQ(
        call(ANYCALL_NR_recvfrom, {end(1), room_address, 1, 0, reinterpret_cast<__u64>(&peer)}),
        "");
    EXPECT_EQ(window.result, 1) << "with a peer and no length, it would be EFAULT";
}

}  // namespace
}  // namespace ac::test
