#include "jenkins.h"

Flow *jenkins_flow_new(Jenkins *jenkins, CmTask *task)
{
    Flow *flow = flow_new(sizeof(Flow), &jenkins->site, task);
    flow->jenkins = jenkins;
    return flow;
}

CmRequest jenkins_request(const Flow *flow, const char *url)
{
    return (CmRequest){.url = url,
                       .authorization = flow->anonymous ? NULL : flow->jenkins->site.authorization};
}

void jenkins_get(Flow *flow, const char *url, const char *tree, AnswerHandler done, void *context)
{
    g_autofree char *escaped = g_uri_escape_string(tree, ",", FALSE);
    g_autofree char *api = g_strconcat(url, "api/json?tree=", escaped, NULL);
    CmRequest request = jenkins_request(flow, api);
    request_json(flow, &request, done, context);
}

gboolean server_is_unavailable(const Answer *answer)
{
    return answer->outcome == CM_WAIT || answer->status == 401;
}
