#include "web/intl/intl.h"

double intl_zone_offset(UNUSED Vm *vm, UNUSED double instant)
{
    return 0;
}

Text intl_zone_name(UNUSED Vm *vm, UNUSED double instant)
{
    return TEXT("Coordinated Universal Time");
}

Value intl_locale_method(Vm *vm, UNUSED LocaleMethod method, UNUSED Value subject, UNUSED Args args)
{
    return throw_range_error(vm, "This build has no locale data");
}

bool intl_check_settings(Vm *vm)
{
    throw_range_error(vm, "This build has no time zone or locale data");
    return false;
}
