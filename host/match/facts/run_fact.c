#include "match/facts/run_fact.h"

/* A build whose source names no machine or platform has those of its first signature. */
static const Signature *first_signature(const Report *report)
{
    static const Signature none;
    const GPtrArray *signatures = report->signatures;
    for (guint i = 0; !signatures->len && i < report->pieces->len; i++) {
        const Piece *piece = report->pieces->pdata[i];
        if (piece->private <= report->private)
            signatures = piece->signatures;
    }
    return signatures->len ? signatures->pdata[0] : &none;
}

void run_fact_write(GByteArray *payload, const Report *report)
{
    const Signature *signature = first_signature(report);
    const char *const texts[] = {report->job,
                                 report->branch,
                                 report->commit,
                                 report->parent,
                                 report->pull_request,
                                 report->machine ? report->machine : signature->machine,
                                 report->platform ? report->platform : signature->platform,
                                 report->fork ? "fork" : NULL};
    payload_add_texts(payload, texts, G_N_ELEMENTS(texts));
}

RunFact run_fact_read(const Payload *payload)
{
    enum { TEXTS = 8 };
    const char *texts[TEXTS];
    payload_texts(payload, texts, TEXTS);
    return (RunFact){texts[0], texts[1], texts[2], texts[3],
                     texts[4], texts[5], texts[6], *texts[7] != '\0'};
}
