/* Reads and writes OSSL_PARAM, as its manual page lays it out. */

#include "provider.h"

static bool is_number(const OSSL_PARAM *param) {
  return (param->data_type == OSSL_PARAM_INTEGER ||
          param->data_type == OSSL_PARAM_UNSIGNED_INTEGER) &&
         (param->data_size == sizeof(uint32_t) || param->data_size == sizeof(uint64_t));
}

static uint64_t largest(const OSSL_PARAM *param) {
  const uint64_t all = param->data_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
  return param->data_type == OSSL_PARAM_INTEGER ? all / 2 : all;
}

bool read_number(const provider *owner, const OSSL_PARAM *param, size_t *value) {
  if (is_number(param) && param->data) {
    const uint64_t number = param->data_size == sizeof(uint32_t) ? *(const uint32_t *)param->data
                                                                 : *(const uint64_t *)param->data;
    if (number <= largest(param) && number == (size_t)number) {
      *value = (size_t)number;
      return true;
    }
  }
  return refuse(owner, PROV_R_FAILED_TO_GET_PARAMETER);
}

bool check_bytes(const provider *owner, const OSSL_PARAM *param) {
  return (param->data_type == OSSL_PARAM_OCTET_STRING && param->data) ||
         refuse(owner, PROV_R_FAILED_TO_GET_PARAMETER);
}

bool write_number(const provider *owner, OSSL_PARAM *param, size_t value) {
  if (!is_number(param) || value > largest(param)) {
    return refuse(owner, PROV_R_FAILED_TO_SET_PARAMETER);
  }
  param->return_size = param->data_size;
  if (!param->data) return true;
  if (param->data_size == sizeof(uint32_t)) {
    *(uint32_t *)param->data = (uint32_t)value;
  } else {
    *(uint64_t *)param->data = value;
  }
  return true;
}

bool write_numbers(const provider *owner, OSSL_PARAM *params, const named_number *numbers) {
  OSSL_PARAM *param;
  EACH_PARAM(param, params) {
    const named_number *number = numbers;
    while (number->name && !is_named(param, number->name)) ++number;
    if (number->name && !write_number(owner, param, number->value)) return false;
  }
  return true;
}

static bool write_pointer(OSSL_PARAM *param, const void *pointer, size_t size) {
  param->return_size = size;
  if (param->data) *(const void **)param->data = pointer;
  return true;
}

bool write_text(const provider *owner, OSSL_PARAM *param, const char *text) {
  if (param->data_type != OSSL_PARAM_UTF8_PTR) return refuse(owner, PROV_R_FAILED_TO_SET_PARAMETER);
  return write_pointer(param, text, strlen(text));
}

bool write_bytes(const provider *owner, OSSL_PARAM *param, const void *bytes, size_t size) {
  if (param->data_type == OSSL_PARAM_OCTET_PTR) return write_pointer(param, bytes, size);
  param->return_size = size;
  if (param->data_type != OSSL_PARAM_OCTET_STRING || (param->data && param->data_size < size)) {
    return refuse(owner, PROV_R_FAILED_TO_SET_PARAMETER);
  }
  if (param->data) memcpy(param->data, bytes, size);
  return true;
}
