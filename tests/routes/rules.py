"""Whom each route is for. A route that is not listed here fails the tests."""

from django.urls import get_resolver

# The people of the walk. `admin` runs the site, and is in no campaign.
PEOPLE = ("anonymous", "stranger", "admin", "ann", "judge", "boss")

ANYONE = set(PEOPLE)
LOGGED_IN = ANYONE - {"anonymous"}
MEMBERS = {"ann", "judge", "boss"}
ANNOTATORS = {"ann"}
ADJUDICATORS = {"judge", "boss"}
MANAGERS = {"boss"}
CAMPAIGN_STARTERS = {"boss", "admin"}
ADMINISTRATORS = {"admin"}
# The walk's job and upload are the manager's.
OWNER = {"boss"}
NOBODY = set()

_ROUTES = [
    (ANYONE, "login logout language invitation demo health api:schema admin:login"),
    (LOGGED_IN, "home password account account-revoke provider-link provider-unlink"),
    (ANYONE, "manual manual-page manual-picture"),
    (ANYONE, "provider-login provider-callback provider-invitation"),
    (ADMINISTRATORS, "accounts accounts-detail accounts-revoke accounts-erase accounts-rename"),
    # Only for a browser that came in by the demo's link.
    (NOBODY, "demo-role"),
    (LOGGED_IN, "api:campaigns api:jobs"),
    (MEMBERS, "api:campaign"),
    (ADJUDICATORS, "api:items api:gold api:releases api:exports api:archive"),
    (MANAGERS, "api:status api:labels api:members api:member api:lemmas api:taggers"),
    (CAMPAIGN_STARTERS, "api:inventories api:corpora api:datasets"),
    (OWNER, "api:job"),
    (MEMBERS, "campaign api:progress api:suggestions"),
    (
        ANNOTATORS,
        """label label-lemmas label-concordance label-training
        label-finishing api:passage api:passage-finished api:objection
        api:claims api:label api:history api:entry api:finished api:neighbours
        api:arguments api:explanation api:expressions api:skip api:skips api:flag api:retraction
        api:training api:training-label""",
    ),
    (
        ADJUDICATORS,
        """adjudicate adjudicate-lemma api:disputes api:decision api:evidence api:guesses
        adjudicate-passage
        agreement agreement-lemma agreement-sentences agreement-report agreement-archive
        agreement-chart agreement-confusions api:agreement
        precision precision-report precision-csv precision-xlsx api:precision
        systems systems-chart systems-challenged systems-one systems-download systems-lemma
        api:systems api:predictions api:scoreboard
        lab lab-lemma lab-map lab-compute lab-compute-all lab-refer
        lab-attention lab-attention-chart
        gold-items gold-item gold-items-csv gold-items-svg gold-items-pdf gold-release-paper
        gold gold-export gold-download gold-comparison gold-release gold-release-export""",
    ),
    (
        MANAGERS,
        """members members-invitation members-roles members-work rules rules-status top-up
        rules-rename rules-archive dropping dropping-draw dropping-lemma dropping-item
        import-labels-undo adjudicate-rules audit-log quality quality-excuse gold-freeze
        flags flags-mend flags-drop flags-keep guidelines guidelines-lemma
        import-labels import-labels-preview sources delete-campaign parsing
        senses senses-history senses-undo senses-inbox senses-move senses-align senses-lemma
        senses-add senses-groups senses-merge senses-proposals senses-refer senses-retire
        senses-reword senses-split
        systems-import systems-import-preview systems-ask systems-suggest systems-delete api:system
        suggestions suggestions-evaluate suggestions-curve suggestions-anchoring
        suggestions-anchoring-chart suggestions-disambiguate suggestions-tags
        suggestions-tagger encoders""",
    ),
    (
        CAMPAIGN_STARTERS,
        """new-audit corpora-delete inventories-delete
        corpora-rename inventories-rename languages corpora-metadata
        new-campaign inventories inventories-detail inventories-entry inventories-upload
        inventories-fetch corpora corpora-detail corpora-upload corpora-dataset corpora-webanno
        inventories-download inventories-words inventories-sorting""",
    ),
    (
        OWNER,
        """job job-progress job-cancel inventories-preview corpora-preview
        corpora-dataset-preview corpora-webanno-preview new-audit-preview
        corpora-metadata-preview""",
    ),
    (ADMINISTRATORS, "status status-retry status-dismiss languages-download"),
    (
        ADMINISTRATORS,
        """join admin:index admin:logout admin:password_change admin:password_change_done
        admin:autocomplete admin:jsi18n admin:view_on_site admin:app_list
        admin:auth_group_changelist admin:auth_group_add admin:auth_group_history
        admin:auth_group_delete admin:auth_group_change
        admin:auth_user_changelist admin:auth_user_add admin:auth_user_history
        admin:auth_user_delete admin:auth_user_change admin:auth_user_password_change""",
    ),
]
RULES = {name: people for people, names in _ROUTES for name in names.split()}
# Where fewer may write than read.
_WRITERS = {"api:campaigns": CAMPAIGN_STARTERS, "api:releases": MANAGERS}


def people_for(route, method):
    return RULES[route] if method.upper() == "GET" else _WRITERS.get(route, RULES[route])


def all_routes(patterns=None, namespace=""):
    """Yield each route's name and the names of its arguments."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from all_routes(pattern.url_patterns, inner)
        # The admin site's nameless routes only redirect to named ones.
        elif pattern.name or namespace != "admin:":
            yield f"{namespace}{pattern.name}", list(pattern.pattern.regex.groupindex)
