#include "sandbox/advice.h"

#include "runtime/routine.h"

void advice_append(Vm *vm, Buffer *message, const ErrorObject *error, UNUSED Text functions)
{
    if (error->mistake != MISTAKE_NULLISH_ACCESS || error->site_count == 0)
        return;
    SourceSite site = site_locate(error->sites[0]);
    Text subject = { error->sites[0].routine->unit->source.data + site.subject_start,
                     site.subject_end - site.subject_start };
    if (subject.length > 0)
        buffer_format(message, ". `%s` is %s.", describe_source(vm, subject),
                      describe_value(vm, error->culprit));
}
