/* What the networks see. Each row is a feature's name and its group. */
#pragma once

/* clang-format off */

/* Of a report and an earlier one. "Own" is the new report's, and "other" the earlier one's. */
#define PAIR_FEATURES(X) \
    X(cosine, text) \
    X(title_cosine, text) \
    X(opening_cosine, text) \
    X(word_cosine, text) \
    X(code_cosine, text) \
    X(phrase_cosine, text) \
    X(own_title_covered, text) \
    X(other_title_covered, text) \
    X(own_text_covered, text) \
    X(title_letters, text) \
    X(shared_title_mass, text) \
    X(shared_mass, text) \
    X(shared_phrases, text) \
    X(rarest_shared, text) \
    X(rarest_shared_in_titles, text) \
    X(rarest_missing_from_title, text) \
    X(rare_terms_shared, text) \
    X(rare_identifier, text) \
    X(own_length, text) \
    X(other_length, text) \
    X(own_title_length, text) \
    X(other_title_length, text) \
    X(retrieval, margin) \
    X(rank, margin) \
    X(cosine_margin, margin) \
    X(cosine_ratio, margin) \
    X(title_margin, margin) \
    X(opening_margin, margin) \
    X(stack_margin, margin) \
    X(crowding, margin) \
    X(comment_words, comments) \
    X(comment_count, comments) \
    X(quiet_for, comments) \
    X(reporter_commented, comments) \
    X(own_failure, signature) \
    X(other_failure, signature) \
    X(same_fingerprint, signature) \
    X(same_failure, signature) \
    X(same_probability, signature) \
    X(joins_failure, signature) \
    X(same_margin, signature) \
    X(title_names_failure, signature) \
    X(different_failure, signature) \
    X(generic, signature) \
    X(failure_spread, signature) \
    X(failure_cosine, signature) \
    X(stack, signature) \
    X(rare_stack, signature) \
    X(whole_stack, signature) \
    X(rarest_frame, signature) \
    X(strong_bond, signature) \
    X(leading_failure, signature) \
    X(common_top_frames, signature) \
    X(top_frame_rarity, signature) \
    X(same_kind, signature) \
    X(message, signature) \
    X(same_file, signature) \
    X(near_line, signature) \
    X(same_test, signature) \
    X(same_module, signature) \
    X(age, time) \
    X(just_filed, time) \
    X(reports_between, time) \
    X(closed, time) \
    X(closed_for, time) \
    X(untriaged, time) \
    X(group_size, links) \
    X(is_duplicate, links) \
    X(group_members_found, links) \
    X(group_cosine, links) \
    X(group_open, links) \
    X(group_age, links) \
    X(neighbours_linked, links) \
    X(referenced, links) \
    X(refers_elsewhere, links) \
    X(same_reporter, people) \
    X(resubmitted, people) \
    X(reporter_experience, people) \
    X(reporter_duplicates, people) \
    X(reporter_is_assignee, people) \
    X(other_reporter_experience, people) \
    X(reporter_is_developer, people) \
    X(other_reporter_is_developer, people) \
    X(other_assigned, people) \
    X(same_project, project) \
    X(project_share, project) \
    X(component_agreement, project)

/* Of a report and a component or a person. */
#define CHOICE_FEATURES(X) \
    X(votes, neighbours) \
    X(sharp_votes, neighbours) \
    X(fresh_votes, neighbours) \
    X(log_votes, neighbours) \
    X(title_votes, neighbours) \
    X(latest_votes, neighbours) \
    X(votes_for_others, neighbours) \
    X(failure_votes, signature) \
    X(closest_failure, signature) \
    X(closest, neighbours) \
    X(closest_of_any, neighbours) \
    X(foreign_votes, neighbours) \
    X(referenced, neighbours) \
    X(title_word_votes, words) \
    X(best_title_word, words) \
    X(first_title_word, words) \
    X(body_word_votes, words) \
    X(best_body_word, words) \
    X(classifier, classifier) \
    X(log_classifier, classifier) \
    X(classifier_score, classifier) \
    X(classifier_best, classifier) \
    X(share_short, recent) \
    X(share_medium, recent) \
    X(log_share_long, recent) \
    X(share_for_others, recent) \
    X(chosen_ago, recent) \
    X(history_size, recent) \
    X(share_in_component, recent) \
    X(recent_likeness, recent) \
    X(recent_votes, recent) \
    X(reporter_share, reporter) \
    X(reporter_discussed, reporter) \
    X(reporter_last, reporter) \
    X(reporter_similar, reporter) \
    X(reporter_history, reporter) \
    X(is_reporter, reporter) \
    X(reporter_takes_own, reporter) \
    X(project_takes_own, reporter) \
    X(reporter_works_on, reporter) \
    X(reporter_experience, reporter) \
    X(text_takes_own, reporter) \
    X(neighbours_take_own, reporter) \
    X(text_length, neighbours) \
    X(name_in_title, names) \
    X(name_in_text, names) \
    X(name_rarity, names) \
    X(name_letters, names) \
    X(name_in_opening, names) \
    X(whole_name, names) \
    X(name_precision, names) \
    X(name_misleads, names) \
    X(name_in_neighbours, names) \
    X(change_votes, changes) \
    X(closest_change, changes) \
    X(change_share, changes) \
    X(commenter_votes, activity) \
    X(fresh_commenter_votes, activity) \
    X(filer_votes, activity) \
    X(comment_share, activity) \
    X(comments_for_reporter, activity) \
    X(idle_for, activity) \
    X(busyness, activity) \
    X(last_assigned, activity) \
    X(takes_others, activity) \
    X(tenure, activity) \
    X(open_work, activity) \
    X(like_own_work, activity) \
    X(closest_own_work, activity) \
    X(like_discussed, activity) \
    X(closest_discussed, activity) \
    X(like_filed, activity) \
    X(times_assigned, activity)

#define PAIR_NUMBER(name, group) PAIR_##name,
#define CHOICE_NUMBER(name, group) CHOICE_##name,
enum { PAIR_FEATURES(PAIR_NUMBER) PAIR_FEATURE_COUNT };
enum { CHOICE_FEATURES(CHOICE_NUMBER) CHOICE_FEATURE_COUNT };

/* clang-format on */
