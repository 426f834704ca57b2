// A C++ class that JavaScript constructs, on Node-API alone.
#include <node_api.h>

class Counter {
 public:
  explicit Counter(double value) : value_(value) {}
  double PlusOne() { return ++value_; }

 private:
  double value_;
};

// new Counter(number)
static napi_value Construct(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value argument, self, target;
  double value;
  napi_get_cb_info(env, info, &count, &argument, &self, nullptr);
  napi_get_new_target(env, info, &target);
  if (target == nullptr || napi_get_value_double(env, argument, &value) != napi_ok) {
    napi_throw_type_error(env, nullptr, "Use new Counter(number)");
    return nullptr;
  }
  auto destroy = [](napi_env, void* counter, void*) { delete static_cast<Counter*>(counter); };
  napi_wrap(env, self, new Counter(value), destroy, nullptr, nullptr);
  return self;
}

// counter.plusOne()
static napi_value PlusOne(napi_env env, napi_callback_info info) {
  napi_value self, result;
  void* counter;
  napi_get_cb_info(env, info, nullptr, nullptr, &self, nullptr);
  if (napi_unwrap(env, self, &counter) != napi_ok) return nullptr;
  napi_create_double(env, static_cast<Counter*>(counter)->PlusOne(), &result);
  return result;
}

// createCounter(number)
static napi_value Create(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value argument, constructor, instance = nullptr;
  void* reference;
  napi_get_cb_info(env, info, &count, &argument, nullptr, &reference);
  napi_get_reference_value(env, static_cast<napi_ref>(reference), &constructor);
  napi_new_instance(env, constructor, 1, &argument, &instance);
  return instance;
}

// Runs once in each thread that loads the addon, so nothing is kept in a global.
NAPI_MODULE_INIT() {
  napi_property_descriptor method = {
      "plusOne", nullptr, PlusOne, nullptr, nullptr, nullptr, napi_default_method, nullptr};
  napi_value constructor, factory;
  napi_ref reference;
  napi_define_class(env, "Counter", NAPI_AUTO_LENGTH, Construct, nullptr, 1, &method, &constructor);
  napi_create_reference(env, constructor, 1, &reference);
  napi_create_function(env, "createCounter", NAPI_AUTO_LENGTH, Create, reference, &factory);
  napi_set_named_property(env, exports, "Counter", constructor);
  napi_set_named_property(env, exports, "createCounter", factory);
  return exports;
}
