/* Tells what a stream of bytes is, unpacks it, and feeds its text to a scan. */
#include "extract/scan.h"

#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

#include "model/text.h"

enum {
    HEAD_BYTES = 4096,
    BUFFER_BYTES = 1 << 17,
    MAX_NESTING = 3,
    MAX_EXPANSION = 250,
    FREE_EXPANSION_MIB = 4,
    MAX_PROBLEMS = 20,
    MAX_CONTROL_PERCENT = 4,
};

typedef struct {
    Scan *scan;
    const char *name;
    ReadBlock read;
    void *context;
    guint64 packed, unpacked;
    gboolean stopped;
    GPtrArray *problems;
    guint untold;
} Stream;

/* A file, or a member of an archive. What was read to tell its type is handed out again. */
typedef struct {
    Stream *stream;
    const char *name;
    ReadBlock read;
    void *context;
    GByteArray *gathered;
    const guint8 *head;
    gsize head_length;
    gssize end; /* what `read` ended with, or 1 before that */
} Input;

static void read_input(Stream *stream, const char *name, ReadBlock read, void *context, int nesting,
                       gboolean inflated);

G_GNUC_PRINTF(3, 4)
static void complain(Stream *stream, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (stream->problems->len < MAX_PROBLEMS || stream->stopped)
        g_ptr_array_add(stream->problems, g_strconcat(name, " ", problem, NULL));
    else
        stream->untold++;
}

static gssize read_outermost(void *context, const void **bytes)
{
    Stream *stream = context;
    gssize length = stream->read(stream->context, bytes);
    stream->packed += MAX(length, 0);
    if (length < 0) {
        stream->stopped = TRUE;
        complain(stream, stream->name, "could not be read to its end");
    }
    return length;
}

static gssize count_unpacked(Stream *stream, gsize length)
{
    stream->unpacked += length;
    if (stream->unpacked <= stream->packed * MAX_EXPANSION + (FREE_EXPANSION_MIB << 20))
        return (gssize)length;
    stream->stopped = TRUE;
    complain(stream, stream->name,
             "expands past the limit of %d times its size; the rest is unread", MAX_EXPANSION);
    return -1;
}

static gssize input_read(Input *input, const void **bytes)
{
    gssize length = (gssize)input->head_length;
    *bytes = input->head;
    input->head_length = 0;
    if (length || input->end <= 0)
        return length ? length : input->end;
    length = input->stream->stopped ? -1 : input->read(input->context, bytes);
    input->end = MIN(length, 1);
    return length;
}

/* Gathers HEAD_BYTES, if there are that many, after the NULs that start a truncated log. Returns
 * whether there were NULs. */
static gboolean input_peek(Input *input)
{
    gboolean padded = FALSE;
    const void *block = NULL;
    for (gssize length;
         input->gathered->len < HEAD_BYTES && (length = input_read(input, &block)) > 0;) {
        const guint8 *bytes = block;
        for (; !input->gathered->len && length && !*bytes; length--, bytes++)
            padded = TRUE;
        if (!input->gathered->len && length >= HEAD_BYTES) {
            input->head = bytes;
            input->head_length = length;
            return padded;
        }
        g_byte_array_append(input->gathered, bytes, length);
    }
    input->head = input->gathered->data;
    input->head_length = input->gathered->len;
    return padded;
}

static gboolean holds(const Input *input, gsize offset, const char *magic, gsize length)
{
    return input->head_length >= offset + length &&
           memcmp(input->head + offset, magic, length) == 0;
}

/* NULs alone do not make a file binary: consoles hold them. */
static gboolean is_binary(const Input *input)
{
    gsize controls = 0, others = 0;
    for (gsize i = 0; i < MIN(input->head_length, HEAD_BYTES); i++) {
        guint8 byte = input->head[i];
        if (byte >= ' ' || byte == '\033' || (byte >= '\a' && byte <= '\r'))
            others++;
        else
            controls += byte != 0;
    }
    return controls > 1 && controls * 100 > others * MAX_CONTROL_PERCENT;
}

static const char *wide_encoding(const Input *input)
{
    if (holds(input, 0, "\xFF\xFE\0\0", 4))
        return "UTF-32";
    if (holds(input, 0, "\xFF\xFE", 2) || holds(input, 0, "\xFE\xFF", 2))
        return "UTF-16";
    for (gsize i = 0; i < 16; i++)
        if (i >= input->head_length || (input->head[i] == 0) != (i % 2 == 1))
            return NULL;
    return "UTF-16LE";
}

static void read_wide_text(Input *input, const char *encoding)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    gsize unit = g_str_equal(encoding, "UTF-32") ? 4 : 2;
    g_autoptr(GString) waiting = g_string_new(NULL);
    g_autofree char *text = g_malloc(BUFFER_BYTES);
    const void *bytes = NULL;
    for (gssize length; (length = input_read(input, &bytes)) > 0;) {
        char *from = g_string_append_len(waiting, bytes, length)->str;
        gsize left = waiting->len;
        for (int cause = 0; left && cause != EINVAL;) {
            char *to = text;
            gsize room = BUFFER_BYTES;
            cause = g_iconv(converter, &from, &left, &to, &room) == (gsize)-1 ? errno : 0;
            scan_feed(input->stream->scan, text, to - text);
            gsize skipped = cause == EILSEQ ? MIN(unit, left) : 0;
            from += skipped;
            left -= skipped;
        }
        g_string_erase(waiting, 0, from - waiting->str);
    }
    g_iconv_close(converter);
}

static void read_text(Input *input)
{
    if (holds(input, 0, "\xEF\xBB\xBF", 3)) {
        input->head += 3;
        input->head_length -= 3;
    }
    const void *bytes = NULL;
    for (gssize length; (length = input_read(input, &bytes)) > 0;)
        scan_feed(input->stream->scan, bytes, length);
}

static gssize damaged(const Input *archive, const char *name, const char *cause)
{
    g_autofree char *told = text_one_line(cause ? cause : "no reason is given", 100);
    if (archive->end >= 0 && !archive->stream->stopped)
        complain(archive->stream, name, "is damaged: %s", told);
    return -1;
}

typedef struct {
    Input *input;
    z_stream zlib;
    gboolean between_members;
    guint8 buffer[BUFFER_BYTES];
} Gzip;

/* This is zlib because libarchive does not test a gzip file's checksum. */
static gssize read_inflated(void *context, const void **bytes)
{
    Gzip *gzip = context;
    z_stream *zlib = &gzip->zlib;
    *bytes = zlib->next_out = gzip->buffer;
    zlib->avail_out = BUFFER_BYTES;
    for (;;) {
        if (gzip->between_members && zlib->avail_in) {
            if (zlib->next_in[0] != 0x1F)
                return 0;
            gzip->between_members = FALSE;
            inflateReset(zlib);
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        gzip->between_members |= status == Z_STREAM_END;
        if (zlib->avail_out < BUFFER_BYTES)
            return count_unpacked(gzip->input->stream, BUFFER_BYTES - zlib->avail_out);
        if (status < 0 && status != Z_BUF_ERROR)
            return damaged(gzip->input, gzip->input->name, zlib->msg);
        if (zlib->avail_in)
            continue;
        const void *packed = NULL;
        gssize length = input_read(gzip->input, &packed);
        if (length <= 0)
            return gzip->between_members ? length
                                         : damaged(gzip->input, gzip->input->name, "it ends early");
        zlib->next_in = packed;
        zlib->avail_in = length;
    }
}

static void read_gzip(Input *input, int nesting)
{
    g_autofree Gzip *gzip = g_new0(Gzip, 1);
    gzip->input = input;
    inflateInit2(&gzip->zlib, 16 + MAX_WBITS);
    read_input(input->stream, input->name, read_inflated, gzip, nesting, TRUE);
    inflateEnd(&gzip->zlib);
}

typedef struct {
    Input *input;
    struct archive *archive;
    gboolean compressed;
    const char *name;
    int status;
} Member;

static la_ssize_t supply_archive(G_GNUC_UNUSED struct archive *archive, void *input,
                                 const void **bytes)
{
    return input_read(input, bytes);
}

static gssize read_member(void *context, const void **bytes)
{
    Member *member = context;
    gsize length = 0;
    la_int64_t offset = 0;
    while (member->status == ARCHIVE_OK && !length)
        member->status = archive_read_data_block(member->archive, bytes, &length, &offset);
    if (member->status == ARCHIVE_EOF)
        return 0;
    if (member->status != ARCHIVE_OK)
        return damaged(member->input, member->name, archive_error_string(member->archive));
    return member->compressed ? count_unpacked(member->input->stream, length) : (gssize)length;
}

static void read_archive(Input *input, gboolean zip, int nesting)
{
    struct archive *archive = archive_read_new();
    (zip ? archive_read_support_format_zip_streamable : archive_read_support_format_tar)(archive);
    int status = archive_read_open(archive, input, NULL, supply_archive, NULL);
    struct archive_entry *entry = NULL;
    while (status == ARCHIVE_OK && !input->stream->stopped) {
        status = archive_read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        const char *path = archive_entry_pathname(entry);
        g_autofree char *valid = g_utf8_make_valid(path ? path : "a member", -1);
        g_autofree char *shown = text_one_line(valid, 200);
        g_autofree char *name = g_strdup_printf("%s in %s", shown, input->name);
        Member member = {input, archive, zip, name, ARCHIVE_OK};
        read_input(input->stream, name, read_member, &member, nesting, FALSE);
        status = member.status == ARCHIVE_FATAL ? ARCHIVE_EOF : ARCHIVE_OK;
    }
    if (status < ARCHIVE_OK)
        damaged(input, input->name, archive_error_string(archive));
    archive_read_free(archive);
}

/* A tar file and the gzip around it count as one level of nesting. */
static void read_input(Stream *stream, const char *name, ReadBlock read, void *context, int nesting,
                       gboolean inflated)
{
    g_autoptr(GByteArray) gathered = g_byte_array_new();
    Input input = {stream, name, read, context, gathered, NULL, 0, 1};
    gboolean padded = input_peek(&input);
    gboolean gzip = holds(&input, 0, "\x1F\x8B", 2);
    gboolean zip = holds(&input, 0, "PK\3\4", 4) || holds(&input, 0, "PK\5\6", 4);
    gboolean tar =
        !gzip && !zip && (holds(&input, 257, "ustar", 6) || holds(&input, 257, "ustar  ", 8));
    const char *encoding = wide_encoding(&input);
    nesting += gzip || zip || (tar && !inflated);
    if (nesting > MAX_NESTING)
        complain(stream, name, "is past the limit of %d archives within each other", MAX_NESTING);
    else if (gzip)
        read_gzip(&input, nesting);
    else if (zip || tar)
        read_archive(&input, zip, nesting);
    else if (encoding)
        read_wide_text(&input, encoding);
    else if (is_binary(&input) || (padded && !input.head_length && input.end == 0))
        complain(stream, name, "is a binary file, not a log or a gzip, zip or tar file of logs");
    else
        read_text(&input);
    scan_end_file(stream->scan);
    /* An archive's checksum and its next member lie behind whatever was not read. */
    const void *bytes = NULL;
    while (read != read_outermost && input_read(&input, &bytes) > 0)
        ;
}

Findings *extract_stream(const Rules *rules, const KnownIssues *known, const char *name,
                         const LogFacts *facts, ReadBlock read, void *context)
{
    Stream stream = {.scan = scan_new(rules, known, name, facts),
                     .name = name,
                     .read = read,
                     .context = context,
                     .problems = names_new()};
    read_input(&stream, name, read_outermost, &stream, 0, FALSE);
    if (stream.untold)
        g_ptr_array_add(stream.problems,
                        g_strdup_printf("%u more files in %s are unreadable", stream.untold, name));
    Findings *findings = scan_finish(stream.scan);
    findings->unreadable = stream.problems->len > 0;
    g_ptr_array_extend_and_steal(stream.problems, findings->problems);
    findings->problems = stream.problems;
    return findings;
}
