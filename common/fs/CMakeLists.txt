add_library(accounts STATIC accounts.cpp)
anycall_test(accounts_test HOST LIBRARIES accounts SOURCES accounts_test.cpp)
