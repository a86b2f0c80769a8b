from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView

from annotation.api import (
    adjudication,
    agreement,
    arguments,
    audits,
    campaigns,
    evidence,
    expressions,
    items,
    jobs,
    labelling,
    library,
    members,
    own_work,
    passages,
    releases,
    setting_aside,
    suggestions,
    systems,
    training,
)

_schema = SpectacularAPIView.as_view(
    renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
)

app_name = "api"
urlpatterns = [
    # Routes are tried in order, and these are called most.
    *labelling.urlpatterns,
    path("schema/", _schema, name="schema"),
    *adjudication.urlpatterns,
    *agreement.urlpatterns,
    *arguments.urlpatterns,
    *audits.urlpatterns,
    *evidence.urlpatterns,
    *expressions.urlpatterns,
    *own_work.urlpatterns,
    *passages.urlpatterns,
    *setting_aside.urlpatterns,
    *systems.urlpatterns,
    *training.urlpatterns,
    *suggestions.urlpatterns,
    *library.urlpatterns,
    *campaigns.urlpatterns,
    *members.urlpatterns,
    *jobs.urlpatterns,
    *items.urlpatterns,
    *releases.urlpatterns,
]
