from django.urls import include, path

from frontend import admin_site

urlpatterns = [
    path("", include("frontend.urls")),
    path("api/v1/", include("annotation.api.urls")),
    path("admin/", admin_site.site.urls),
]
handler500 = "frontend.views.failures.server_error"
