// Lets a script call a function that has Node-API's conventions, so that the tests themselves are
// JavaScript. test/js/addons/fixture.js is the other half.
//
// The script passes the inputs in order, and gets [status, its text, [exception], ...outputs].
// Handles, addresses and 64-bit integers are BigInts. The addon's `NULL` is a null pointer.

#ifndef GYRE_TEST_ADDON_EXPOSE_H_
#define GYRE_TEST_ADDON_EXPOSE_H_

#define NAPI_EXPERIMENTAL
#define NODE_API_EXPERIMENTAL_NO_WARNING
#define NODE_API_EXPERIMENTAL_BASIC_ENV_OPT_OUT
#include <node_api.h>

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace addon {

class Call {
 public:
  Call(napi_env env, napi_callback_info info);

  // Null for `NULL`.
  napi_value Next();
  double NextNumber();
  uint64_t NextWord();
  // The bytes of a view, or of a string in UTF-8.
  void* NextBytes();
  napi_value* NextList();

  void Finish(napi_status status);
  void Add(napi_value output) const;
  void AddNumber(double output) const;
  void AddWord(uint64_t output, bool is_signed) const;

  napi_env const env;
  napi_value result = nullptr;

 private:
  std::array<napi_value, 8> inputs_ = {};
  size_t taken_ = 0;
  std::vector<std::vector<char>> texts_;
  std::vector<std::vector<napi_value>> lists_;
};

template <typename T>
concept Handle = std::is_pointer_v<T> && (std::is_void_v<std::remove_pointer_t<T>> ||
                                          std::is_class_v<std::remove_pointer_t<T>>);
template <typename T>
concept Word = Handle<T> || (std::is_integral_v<T> && sizeof(T) == 8);
template <typename T, typename... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);
template <typename T>
concept Bytes = OneOf<T, char*, const char*, char16_t*, const char16_t*, const void*,
                      const uint64_t*, const napi_type_tag*>;

// What the script gets for any finalizer but `NULL`. They print "finalized HINT".
void Finalize(napi_env env, void* data, void* hint);
void FinalizeWithoutEnv(void* data, void* hint);

template <typename T>
struct Parameter {
  explicit Parameter(Call& call) : value(Read(call)) {}
  T Get() { return value; }
  void Report(const Call&) {}

  static T Read(Call& call) {
    if constexpr (std::is_same_v<T, napi_env>) {
      return call.env;
    } else if constexpr (std::is_same_v<T, napi_value>) {
      return call.Next();
    } else if constexpr (std::is_same_v<T, const napi_value*>) {
      return call.NextList();
    } else if constexpr (std::is_same_v<T, napi_finalize>) {
      return call.Next() != nullptr ? Finalize : nullptr;
    } else if constexpr (std::is_same_v<T, node_api_noenv_finalize>) {
      return call.Next() != nullptr ? FinalizeWithoutEnv : nullptr;
    } else if constexpr (Bytes<T>) {
      return static_cast<T>(call.NextBytes());
    } else if constexpr (Handle<T>) {
      return reinterpret_cast<T>(call.NextWord());
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      return static_cast<T>(call.NextWord());
    } else {
      return call.NextNumber();
    }
  }

  T value;
};

template <typename T>
  requires(!Bytes<T*> && !Handle<T*> && !std::is_function_v<T> && !std::is_const_v<T>)
struct Parameter<T*> {
  explicit Parameter(Call&) {}
  T* Get() { return &value; }

  void Report(const Call& call) {
    napi_value output = nullptr;
    if constexpr (std::is_same_v<T, napi_value>) {
      call.Add(value);
    } else if constexpr (std::is_same_v<T, bool>) {
      napi_get_boolean(call.env, value, &output);
      call.Add(output);
    } else if constexpr (std::is_same_v<T, const char*>) {
      napi_create_string_utf8(call.env, value, NAPI_AUTO_LENGTH, &output);
      call.Add(output);
    } else if constexpr (Handle<T>) {
      call.AddWord(reinterpret_cast<uint64_t>(value), false);
    } else if constexpr (Word<T>) {
      call.AddWord(value, std::is_signed_v<T>);
    } else {
      call.AddNumber(value);
    }
  }

  T value = {};
};

template <typename... Types>
napi_value Invoke(napi_env env, napi_callback_info info) {
  void* function = nullptr;
  napi_get_cb_info(env, info, nullptr, nullptr, nullptr, &function);
  Call call(env, info);
  std::tuple<Parameter<Types>...> parameters{Parameter<Types>(call)...};
  std::apply(
      [&](auto&... each) {
        const napi_status status =
            reinterpret_cast<napi_status (*)(Types...)>(function)(each.Get()...);
        call.Finish(status);
        if (status == napi_ok) (each.Report(call), ...);
      },
      parameters);
  return call.result;
}

// One object of the addon's exports.
class Group {
 public:
  Group(napi_env env, napi_value exports, const char* name);

  template <typename... Types>
  void Expose(const char* name, napi_status (*function)(Types...)) {
    Add(name, Invoke<Types...>, reinterpret_cast<void*>(function));
  }

 private:
  void Add(const char* name, napi_callback callback, void* data);

  napi_env env_;
  napi_value object_ = nullptr;
};

#define EXPOSE(function) group.Expose(#function, function)

void ExposeValues(Group group);
void ExposeObjects(Group group);
void ExposeBuffers(Group group);
void ExposeErrors(Group group);
void ExposeLifetimes(Group group);
void ExposeLoop(Group group);

napi_value NewText(napi_env env, const char* text);
void Print(const std::string& line);

}  // namespace addon

#endif  // GYRE_TEST_ADDON_EXPOSE_H_
