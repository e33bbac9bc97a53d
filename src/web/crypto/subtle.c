/* crypto.subtle, for digests and HMAC, and CryptoKey. Each method does its work at once. */
#include "runtime/promise.h"
#include "web/crypto/random.h"
#include "web/crypto/sha.h"
#include "web/dom_exception.h"

typedef enum Usage {
    USAGE_SIGN,
    USAGE_VERIFY,
    USAGE_COUNT
} Usage;

static const char usage_names[USAGE_COUNT][8] = { "sign", "verify" };

typedef struct CryptoKey {
    Branded branded;
    const Sha *sha;
    Text secret;
    bool extractable;
    bool usable[USAGE_COUNT];
} CryptoKey;

static void add_member(Vm *vm, Object *object, const char *name, Value value)
{
    object_add(vm, object, key_from_ascii(vm, name), value, PROPERTY_PLAIN);
}

static Object *named_object(Vm *vm, const char *name)
{
    Object *object = object_new(vm, 3);
    add_member(vm, object, "name", ascii_value(vm, name));
    return object;
}

static Value key_algorithm(Vm *vm, const CryptoKey *key)
{
    Object *algorithm = named_object(vm, "HMAC");
    add_member(vm, algorithm, "hash", object_value(named_object(vm, key->sha->name)));
    add_member(vm, algorithm, "length", integer_value((int64_t)key->secret.length * 8));
    return object_value(algorithm);
}

static Value key_usages(Vm *vm, const CryptoKey *key)
{
    Array *usages = array_new(vm, USAGE_COUNT);
    for (Usage usage = 0; usage < USAGE_COUNT; usage++) {
        if (key->usable[usage])
            array_push(vm, usages, ascii_value(vm, usage_names[usage]));
    }
    return object_value(usages);
}

static Value key_to_plain(Vm *vm, Object *object)
{
    const CryptoKey *key = (CryptoKey *)object;
    Object *plain = object_new(vm, 4);
    add_member(vm, plain, "type", ascii_value(vm, "secret"));
    add_member(vm, plain, "extractable", boolean_value(key->extractable));
    add_member(vm, plain, "algorithm", key_algorithm(vm, key));
    add_member(vm, plain, "usages", key_usages(vm, key));
    return object_value(plain);
}

static const Brand key_brand = { .name = "CryptoKey", .to_plain = key_to_plain };

static bool refuse(Vm *vm, const char *name, const char *message)
{
    throw_dom_exception(vm, name, "%s", message);
    return false;
}

static String *algorithm_name(Vm *vm, Value algorithm)
{
    Value name = is_object(algorithm) ? dictionary_member(vm, algorithm, "name") : algorithm;
    if (name == UNDEFINED)
        name = throw_argument_type(vm, "algorithm", "a name, or an object with one", algorithm);
    return is_thrown(name) ? NULL : to_string(vm, name);
}

static const Sha *read_sha(Vm *vm, Value algorithm)
{
    const String *name = algorithm_name(vm, algorithm);
    if (!name)
        return NULL;
    for (size_t at = 0; at < SHA_COUNT; at++) {
        if (string_is_among(name, sha_algorithms[at].name))
            return &sha_algorithms[at];
    }
    refuse(vm, "NotSupportedError", "Unrecognized algorithm name. Use SHA-1, SHA-256, SHA-384 or SHA-512");
    return NULL;
}

static bool require_hmac(Vm *vm, Value algorithm)
{
    const String *name = algorithm_name(vm, algorithm);
    return name &&
           (string_is_among(name, "HMAC") ||
            refuse(vm, "NotSupportedError", "Unrecognized algorithm name. Only HMAC keys are supported"));
}

static bool require_raw(Vm *vm, Value format)
{
    const String *name = to_string(vm, format);
    return name && (string_equals_ascii(name, "raw") ||
                    refuse(vm, "NotSupportedError", "Only the \"raw\" key format is supported"));
}

static bool read_bytes(Vm *vm, Value value, const char *name, Text *bytes)
{
    if (bytes_of(value, bytes))
        return true;
    throw_argument_type(vm, name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
    return false;
}

static Value array_buffer_of(Vm *vm, const void *bytes, size_t size)
{
    Value array = byte_array_new(vm, (Text){ bytes, size });
    return is_thrown(array) ? THROWN : object_value(as_view(array)->buffer);
}

static bool read_usages(Vm *vm, Value list, CryptoKey *key)
{
    Array *names = array_new(vm, USAGE_COUNT);
    if (!array_append_iterable(vm, names, list))
        return false;
    for (uint32_t at = 0; at < names->length; at++) {
        spend_fuel(vm, FUEL_PER_STEP);
        const String *name = to_string(vm, names->elements[at]);
        if (!name)
            return false;
        Usage usage = string_equals_ascii(name, usage_names[USAGE_SIGN]) ? USAGE_SIGN : USAGE_VERIFY;
        if (!string_equals_ascii(name, usage_names[usage]))
            return refuse(vm, "SyntaxError", "Unsupported key usage for an HMAC key");
        key->usable[usage] = true;
    }
    return names->length > 0 ||
           refuse(vm, "SyntaxError", "Usages cannot be empty when creating a secret key.");
}

/* A key with no secret yet, from the arguments `algorithm`, `extractable` and `usages`. `*size` is the
 * length that the algorithm asks for, in bytes, or 0. */
static CryptoKey *key_from_arguments(Vm *vm, Args args, size_t *size)
{
    CryptoKey *key = branded_new(vm, UNDEFINED, WEB(CRYPTO_KEY_PROTOTYPE), &key_brand, sizeof(CryptoKey));
    Value hash = require_hmac(vm, arg(args, 0)) ? dictionary_member(vm, arg(args, 0), "hash") : THROWN;
    key->sha = is_thrown(hash) ? NULL : read_sha(vm, hash);
    key->extractable = to_boolean(arg(args, 1));
    Value length = key->sha ? dictionary_member(vm, arg(args, 0), "length") : THROWN;
    uint32_t bits;
    if (is_thrown(length) || !to_uint32(vm, length, &bits) || !read_usages(vm, arg(args, 2), key))
        return NULL;
    if (bits % 8 || (bits == 0 && length != UNDEFINED)) {
        refuse(vm, "NotSupportedError", "The length of a key must be a positive multiple of 8");
        return NULL;
    }
    *size = bits / 8;
    return key;
}

static Value import_key(Vm *vm, Args args)
{
    size_t size;
    CryptoKey *key = require_raw(vm, arg(args, 0)) ? key_from_arguments(vm, args_from(args, 2), &size) : NULL;
    Text secret;
    if (!key || !read_bytes(vm, arg(args, 1), "keyData", &secret))
        return THROWN;
    if (secret.length == 0 || (size && size != secret.length))
        return throw_dom_exception(vm, "DataError",
                                   secret.length ? "Invalid key length" : "Zero-length key is not supported");
    char *copy = meter_allocate(&vm->meter, secret.length);
    meter_move(&vm->meter, copy, secret.data, secret.length);
    key->secret = (Text){ copy, secret.length };
    return object_value(key);
}

static Value generate_key(Vm *vm, Args args)
{
    size_t size;
    CryptoKey *key = key_from_arguments(vm, args, &size);
    if (!key)
        return THROWN;
    size = size ? size : key->sha->block_size;
    uint8_t *secret = meter_allocate(&vm->meter, size);
    random_fill(vm, secret, size);
    key->secret = (Text){ (const char *)secret, size };
    return object_value(key);
}

static const CryptoKey *read_key(Vm *vm, Value value)
{
    if (has_brand(value, &key_brand))
        return (CryptoKey *)as_object(value);
    throw_argument_type(vm, "key", "an instance of CryptoKey", value);
    return NULL;
}

static Value export_key(Vm *vm, Args args)
{
    const CryptoKey *key = require_raw(vm, arg(args, 0)) ? read_key(vm, arg(args, 1)) : NULL;
    if (!key || !(key->extractable || refuse(vm, "InvalidAccessError", "key is not extractable")))
        return THROWN;
    return array_buffer_of(vm, key->secret.data, key->secret.length);
}

static Value digest(Vm *vm, Args args)
{
    const Sha *sha = read_sha(vm, arg(args, 0));
    Text data;
    if (!sha || !read_bytes(vm, arg(args, 1), "data", &data))
        return THROWN;
    uint8_t result[SHA_MAX_DIGEST];
    sha_digest(&vm->meter, sha, data, result);
    return array_buffer_of(vm, result, sha->digest_size);
}

/* Writes the code for the arguments `algorithm` and `key`, and returns its size, or 0 having thrown. */
static size_t authenticate(Vm *vm, Args args, Usage usage, Value message, uint8_t *code)
{
    const CryptoKey *key = require_hmac(vm, arg(args, 0)) ? read_key(vm, arg(args, 1)) : NULL;
    Text data;
    if (!key || !read_bytes(vm, message, "data", &data))
        return 0;
    if (!key->usable[usage]) {
        throw_dom_exception(vm, "InvalidAccessError", "Unable to use this key to %s", usage_names[usage]);
        return 0;
    }
    sha_hmac(&vm->meter, key->sha, key->secret, data, code);
    return key->sha->digest_size;
}

static Value sign(Vm *vm, Args args)
{
    uint8_t code[SHA_MAX_DIGEST];
    size_t size = authenticate(vm, args, USAGE_SIGN, arg(args, 2), code);
    return size ? array_buffer_of(vm, code, size) : THROWN;
}

static Value verify(Vm *vm, Args args)
{
    uint8_t code[SHA_MAX_DIGEST];
    size_t size = authenticate(vm, args, USAGE_VERIFY, arg(args, 3), code);
    Text signature;
    if (!size || !read_bytes(vm, arg(args, 2), "signature", &signature))
        return THROWN;
    if (signature.length != size)
        return FALSE_VALUE;
    /* With no early exit, so that the time doesn't tell how much was right. */
    uint8_t difference = 0;
    for (size_t at = 0; at < size; at++)
        difference |= code[at] ^ (uint8_t)signature.data[at];
    return boolean_value(difference == 0);
}

static Value unsupported(Vm *vm, UNUSED Args args)
{
    return throw_dom_exception(vm, "NotSupportedError", "crypto.subtle supports only digests and HMAC");
}

static Value settled_promise(Vm *vm, Value outcome)
{
    Promise *promise = promise_new(vm);
    if (is_thrown(outcome))
        promise_reject(vm, promise, take_exception(vm));
    else
        promise_resolve(vm, promise, outcome);
    return object_value(promise);
}

#define PROMISING(operation)                             \
    static Value promise_##operation(Vm *vm, Args args)  \
    {                                                    \
        return settled_promise(vm, operation(vm, args)); \
    }

PROMISING(digest)
PROMISING(sign)
PROMISING(verify)
PROMISING(import_key)
PROMISING(export_key)
PROMISING(generate_key)
PROMISING(unsupported)

static const BuiltinProperty subtle_members[] = {
    METHOD("digest", promise_digest, 2),
    METHOD("sign", promise_sign, 3),
    METHOD("verify", promise_verify, 4),
    METHOD("importKey", promise_import_key, 5),
    METHOD("exportKey", promise_export_key, 2),
    METHOD("generateKey", promise_generate_key, 3),
    METHOD("encrypt", promise_unsupported, 3),
    METHOD("decrypt", promise_unsupported, 3),
    METHOD("deriveBits", promise_unsupported, 2),
    METHOD("deriveKey", promise_unsupported, 5),
    METHOD("wrapKey", promise_unsupported, 4),
    METHOD("unwrapKey", promise_unsupported, 7),
    TO_STRING_TAG("SubtleCrypto"),
};

const BuiltinObject subtle_crypto_builtin = WEB_PROTOTYPE(subtle_members);

BRANDED_GETTER(get_type, CryptoKey, &key_brand, ascii_value(vm, "secret"))
BRANDED_GETTER(get_extractable, CryptoKey, &key_brand, boolean_value(self->extractable))
BRANDED_GETTER(get_algorithm, CryptoKey, &key_brand, key_algorithm(vm, self))
BRANDED_GETTER(get_usages, CryptoKey, &key_brand, key_usages(vm, self))

static const BuiltinProperty key_members[] = {
    OBJECT_PROPERTY("constructor", INTRINSIC_CRYPTO_KEY, PROPERTY_HIDDEN),
    GETTER("type", get_type),
    GETTER("extractable", get_extractable),
    GETTER("algorithm", get_algorithm),
    GETTER("usages", get_usages),
    TO_STRING_TAG("CryptoKey"),
};

const BuiltinObject crypto_key_prototype_builtin = WEB_PROTOTYPE(key_members);

const BuiltinObject crypto_key_builtin = {
    .prototype = INTRINSIC_FUNCTION_PROTOTYPE,
    WEB_CONSTRUCTOR(CRYPTO_KEY, "CryptoKey", illegal_constructor, 0),
};
