/* The plugin's callbacks. */
#pragma once

#include "jenkins.h"

void jenkins_check(void *self, CmTask *task);
void jenkins_poll(void *self, CmTask *task);
void jenkins_fetch(void *self, CmTask *task, const char *url, const char *linked_from);
void jenkins_publish(void *self, CmTask *task, const CmAction *action);
bool jenkins_verify(const void *self, const CmDelivery *delivery);
void jenkins_receive(void *self, CmTask *task, const CmDelivery *delivery);

void sweep_free(Sweep *sweep);
