# What the flow analysis knows about Python libraries. js.yml explains the names and the lists.
#
# More roots: $parsed (a parameter that a framework fills and checks against its type), $number (one that holds no free text),
# $lambda (the event of a cloud function), $route (the parts of a class-based view's URL) and $form (a Django form).

untrusted:
  request data:
    - "{$input,$input(),$parsed}"
    - "{$request,flask.request,quart.request,bottle.request}.{args,form,forms,values,json,data,files,headers,cookies,query,query_string,query_params,path_params,params,view_args,match_info,rel_url,GET,POST,FILES,COOKIES,META,body,stream,media,url,full_path,path,path_info,referrer,user_agent,uri,arguments}"
    - "{$request,flask.request,quart.request}.{json,form,body,text,post,read,stream,get_json,get_data,get_full_path,receive_text,receive_json,receive_bytes,iter_text}()"
    - "{$request,flask.request,quart.request}.{authorization,content_type,origin,raw_path,path_qs,query_arguments,body_arguments,matchdict,json_body}"
    - "$request.{multipart,receive,receive_str,iter_json,iter_bytes,get_param,get_header,get_media,readline,get_full_path_info}()"
    # A field's type is declared elsewhere and may be a choice, so only those that are named as free text count.
    - "{*.cleaned_data,*.validated_data,$route}.{url,link,website,next,redirect_to,filename,file_name,file_path,filepath,command,cmd,query,q,search,expression,text,message,comment}"
    - $route.path
    - $lambda.{rawPath,rawQueryString,multiValueQueryStringParameters,multiValueHeaders,cookies}
    - $lambda.{body,headers,queryStringParameters,pathParameters,get(body),get(headers),get(queryStringParameters),get(pathParameters)}
    - streamlit.{text_input,text_area,chat_input,file_uploader}()
    - streamlit.query_params
  a socket's message: [$packet]
  the name of an archive's entry:
    - zipfile.ZipFile().{namelist(),infolist().*.filename,filelist.*.filename}
    - tarfile.{open,TarFile}().{getnames(),*.name,*.linkname}

ownAddress:
  - "{$request,flask.request,quart.request}.{url,full_path,path,path_info,uri,get_full_path(),raw_path,path_qs,get_full_path_info()}"
  - $lambda.rawPath

notUntrusted:
  - "{$request,flask.request}.META.{REMOTE_ADDR,SERVER_NAME,SERVER_PORT,SCRIPT_NAME}"

objects:
  nested:
    - "{$request,flask.request,quart.request}.{json,json(),get_json(),json_body,media,get_media(),receive_json()}"
    - $request.data
  flat: ["{$request,flask.request,quart.request}.{form,form(),POST,values}{,.to_dict()}"]

model:
  - "*.{chat.completions,responses}.{create,parse,stream}"
  - "*.{completions,ChatCompletion,Completion}.{create,acreate}"
  - "{anthropic*,*.anthropic,*.claude,*.client,*.anthropic_client,*.beta}.messages.{create,stream,parse}"
  - "*.{generate_content,generate_content_async,generate_content_stream,chat_completion,text_generation}"
  - "google.*.send_message"
  - "mistralai*.{complete,stream}"
  - "{langchain*,langgraph*}.{invoke,ainvoke,stream,astream,batch,predict,run}"
  - "*.{llm,model,chain,agent,chat_model,agent_executor}.{invoke,ainvoke,astream}"
  - "*.llm.{stream,predict,complete}"
  - "{ollama*,cohere*}.{chat,generate}"
  - litellm.{completion,acompletion}

fetchers:
  - "{requests*,httpx*,aiohttp*,*.client,*.session}.{post,stream}"

constants:
  - "{__file__,__name__,$number}"
  - sys.{executable,platform,version,prefix}
  - os.{sep,linesep,devnull,pathsep,name}
  - "{string,math}"

cleaners:
  all:
    - "{int,float,bool,len,round,abs,ord,hash,id,range,isinstance,sum,hex,decimal.Decimal,math.*,time.time,os.getpid,os.getcwd}"
    - "{uuid.UUID,uuid.uuid*,secrets.token_*,ipaddress.IPv4Network,bson.ObjectId,tempfile.mkdtemp,tempfile.gettempdir}"
    - "*.{hexdigest,isoformat,strftime,timestamp,total_seconds,count,index,startswith,endswith}"
  html:
    - "{html,cgi,markupsafe,flask,jinja2,xml.sax.saxutils}.{escape,quoteattr}"
    - "*.{Markup.escape,Markup,Markup().format,Markup().join,mark_safe}"
    - "{nh3,bleach,bleach.*,lxml.html.clean*}.{clean,clean_text,clean_html}"
    - "*.{conditional_escape,format_html,format_html_join,escapejs,json_script,xhtml_escape,flatatt,htmlsafe_json_dumps}"
    - "{django.utils.html.escape,django.template.defaultfilters.*escape}"
    - "*.{escape,sanitize,sanitise,clean}_{html,xml}*"
    - "*.{html_escape,sanitize,sanitise}"
    - "*.{render_template,render_to_string,render_template_string}"
    - "{*.get_template(),*.select_template(),*.template,*.nodelist}.render"
    - "{urllib.parse.quote,urllib.parse.quote_plus,urllib.parse.urlencode,pygments.highlight}"
    - "{*.url_for,django.*.reverse,django.*.static,django.utils.html.linebreaks,django.utils.html.urlize}"
    - "*.{as_ul,as_p,as_table,render_annotated,number_format,__html__}"
  shell: ["{shlex,pipes}.{quote,join}", "*.{shell_quote,quote_shell}"]
  sql:
    - "*.sql.{Identifier,Literal,Placeholder,SQL,SQL().format,SQL().join}"
    - "*.{quote_ident,quote_identifier,*quote_name*,qn,quoted_name,escape_identifier,escape_string,quote_table,mogrify}"
    - "*.{identifier_preparer,preparer}.{quote,format_table}"
  xpath: ["*.{escape_xpath,xpath_escape,xpath_literal}*"]
  ldap: ["*.{escape_filter_chars,escape_dn_chars,escape_rdn,escape_bytes,filter_format}"]
  path:
    - "*.{basename,secure_filename,safe_join,get_valid_filename,sanitize_filename,slugify,get_available_name,validate_file_name}"
  host: ["urllib.parse.{quote_plus,urlencode}", "{*.url_for,django.*.reverse}"]
  redirect: ["urllib.parse.{quote_plus,urlencode}", "{*.url_for,django.*.reverse,django.*.reverse_lazy}"]

cleanParts:
  path: ["pathlib.*.{name,stem,suffix}"]

checks:
  all: [int, float, uuid.UUID]
  redirect: ["*.{url_has_allowed_host_and_scheme,is_safe_url}"]

passes:
  - "{str,repr,bytes,bytearray,list,tuple,set,dict,sorted,reversed,iter,min,max,format,open,copy.copy,copy.deepcopy}"
  - "{json.loads,json.load,json.dumps,yaml.safe_load,io.BytesIO,io.StringIO,textwrap.dedent,string.Template,shlex.split}"
  - "{base64.{,urlsafe_,standard_}b{16,32,64,85}{en,de}code,base64.{en,de}codebytes,binascii.{,un}hexlify,binascii.{a2b,b2a}_{base64,hex},codecs.decode,codecs.encode,bytes.fromhex,zlib.decompress,gzip.decompress}"
  - os.path.{join,abspath,realpath,normpath,dirname,basename,expanduser,splitext,split,relpath}
  - pathlib.{Path,PurePath,PosixPath,PurePosixPath}
  - urllib.parse.{urljoin,urlparse,urlsplit,unquote,unquote_plus,quote,quote_plus,parse_qs,parse_qsl}
  - "*.{_,gettext,gettext_lazy,pgettext,ngettext}"
  - "{urllib.request.Request,httpx.URL,yarl.URL,tornado.httpclient.HTTPRequest,tornado.escape.json_decode}"
  - "{markdown.markdown,markdown2.markdown,markdown.Markdown().convert,mistune.html,markdown_it*.render,html.unescape}"

reopens:
  html: ["markdown*", mistune.html, html.unescape, "urllib.parse.unquote*"]
  path: ["urllib.parse.unquote*"]
