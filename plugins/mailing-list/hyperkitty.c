#include "hyperkitty.h"

#include "common/payload.h"

#include <string.h>

#define BASE32 "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"

enum { SHA1_BYTES = 20, HASH_LETTERS = 32, BITS_PER_LETTER = 5 };

gboolean is_hyperkitty_list(const char *url)
{
    return g_regex_match_simple("/list/[^/]+(@|%40)[^/]+/$", url, G_REGEX_RAW, 0);
}

static char *format_day(gint64 day)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(day * SECONDS_PER_DAY);
    return g_date_time_format(time, "%F");
}

char *hyperkitty_export(const char *list, gint64 first, gint64 end)
{
    g_autofree char *from = format_day(first);
    g_autofree char *to = format_day(end);
    return g_strdup_printf("%sexport/%s.mbox.gz?start=%s&end=%s", list, from, from, to);
}

char *hyperkitty_export_of_page(const char *list, const char *url)
{
    g_autoptr(GRegex) page =
        g_regex_new("/(thread|message)/([A-Z2-7]{32})\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(page, url, 0, &match))
        return NULL;
    g_autofree char *path = g_match_info_expand_references(match, "\\2.mbox.gz?\\1=\\2", NULL);
    return g_strconcat(list, "export/", path, NULL);
}

char *hyperkitty_page(const char *list, const Mail *mail)
{
    guint8 sum[SHA1_BYTES + 1] = {0};
    gsize length = SHA1_BYTES;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, (const guchar *)mail->id + 1, (gssize)strlen(mail->id) - 2);
    g_checksum_get_digest(checksum, sum, &length);
    char hash[HASH_LETTERS + 1] = {0};
    for (int i = 0; i < HASH_LETTERS; i++) {
        int bit = i * BITS_PER_LETTER;
        guint pair = sum[bit / 8] << 8 | sum[bit / 8 + 1];
        hash[i] = BASE32[pair >> (16 - BITS_PER_LETTER - bit % 8) & 0x1f];
    }
    return g_strdup_printf("%s%s/%s/", list, mail->ancestors->len ? "message" : "thread", hash);
}
