// A function's name as a message gives it.
#pragma once

#include <string>
#include <string_view>

namespace aivsim::native {

/// Of a declaration as compilers write it, only the scopes and the name: `void a::B<int>::f<2>(char) const`
/// gives `a::B::f`. A lambda in `f` is `f::lambda`.
std::string plain_name(std::string_view declaration);

/// The plain name of a linker's symbol. Of one that the C++ library cannot read, only the start.
std::string name_of_symbol(const char* symbol);

}  // namespace aivsim::native
